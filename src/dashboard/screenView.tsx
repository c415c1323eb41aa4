import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { useRedraw } from './hooks.js';
import { Empty, OwnProblem, type ViewProps } from './parts.js';
import { ReadingControls, useReading } from './reading.js';
import type { Anomaly } from './replies.js';

type Scan = { data?: { anomalies?: Anomaly[]; omitted?: number } };

export function ScreenView(view: ViewProps): VNode {
  const [refreshes, refresh] = useRedraw();
  const picture = useReading<{ image: Blob }>(view, '/ui/screenshot', {}, refreshes);
  const scan = useReading<Scan>(view, '/dev/ui-anomalies', {}, refreshes);
  const source = useMemo(() => picture.reply && URL.createObjectURL(picture.reply.image), [picture.reply]);
  useEffect(() => () => source && URL.revokeObjectURL(source), [source]);
  const isScanned = scan.reply && !scan.isOutdated;
  const { anomalies = [], omitted } = (isScanned && scan.reply?.data) || {};

  return (
    <section class="column">
      <div class="bar">
        <ReadingControls view={view} reading={picture} refresh={refresh} />
      </div>
      <OwnProblem failure={picture.failure} app={view.app} />
      <div class="scroller padded screen">
        <div class={picture.isOutdated ? 'outdated' : undefined}>
          {source && <img src={source} alt="The app's window" />}
        </div>
        <div>
          <h2>Anomalies</h2>
          {scan.failure && <Empty>The scan has failed. {scan.failure.detail}</Empty>}
          {isScanned && anomalies.length === 0 && <Empty>Nothing looks broken.</Empty>}
          <ul aria-label="Anomalies">
            {anomalies.map(({ kind, selector, detail }) => (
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
