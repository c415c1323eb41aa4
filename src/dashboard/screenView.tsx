import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { withQuery } from './api.js';
import { useRoute } from './hooks.js';
import { Empty, Problem, type ViewProps } from './parts.js';
import type { Anomaly } from './replies.js';

/** Longer than the harness's own deadline. */
const PATIENCE_MS = 12_000;

export function ScreenView({ run, window }: ViewProps): VNode {
  const [looks, setLooks] = useState(0);
  const picture = useRoute<{ image: Blob }>(
    withQuery('/ui/screenshot', { window }),
    Infinity,
    [run, looks],
    PATIENCE_MS,
  );
  const scan = useRoute<{ data: { anomalies: Anomaly[]; omitted?: number } }>(
    withQuery('/dev/ui-anomalies', { window }),
    Infinity,
    [run, looks],
    PATIENCE_MS,
  );
  const source = useMemo(() => picture.reply && URL.createObjectURL(picture.reply.image), [picture.reply]);
  useEffect(() => () => source && URL.revokeObjectURL(source), [source]);
  const { anomalies, omitted } = (!scan.failure && scan.reply?.data) || {};

  return (
    <section class="column">
      <div class="bar">
        <button onClick={() => setLooks(looks + 1)}>Refresh</button>
      </div>
      <Problem failure={picture.failure} />
      <div class="scroller padded screen">
        <div>{source && !picture.failure && <img src={source} alt="The app's window" />}</div>
        <div>
          <h2>Anomalies</h2>
          {scan.failure && <Empty>The scan has failed. {scan.failure.detail}</Empty>}
          {anomalies?.length === 0 && <Empty>Nothing looks broken.</Empty>}
          <ul aria-label="Anomalies">
            {anomalies?.map(({ kind, selector, detail }) => (
              <li key={kind + selector}>
                <span class="tag warn">{kind}</span> <code>{selector}</code>
                <div class="muted">{detail}</div>
              </li>
            ))}
          </ul>
          {omitted && <Empty>And {omitted} more.</Empty>}
        </div>
      </div>
    </section>
  );
}
