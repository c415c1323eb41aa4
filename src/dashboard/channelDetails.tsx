import type { VNode } from 'preact';
import { encodeName } from '../shared/curl.js';
import { CallForm } from './callForm.js';
import { useRoute } from './hooks.js';
import { Empty, Facts, inMs, type ViewProps } from './parts.js';
import { go, optionsSetter } from './place.js';
import type { ChannelDetails, ChannelEntry, Stats } from './replies.js';

/** All that is known of one channel, and the form that calls it. */
export function Channel({
  listed,
  view,
  onChanged,
}: {
  listed: ChannelEntry;
  view: ViewProps;
  onChanged(): void;
}): VNode {
  const path = `/ipc/channels/${encodeName(listed.channel)}`;
  const { reply } = useRoute<{ data: ChannelDetails }>(path, Infinity, [listed.stats?.calls, view.app.run]);
  // A name of two types is answered for the first.
  const entry: ChannelDetails = { ...((reply?.data.type ?? 'invoke') === listed.type && reply?.data), ...listed };
  const { channel, type, description, types = {}, code, definedAt, procedures = [] } = entry;
  const text = [...Object.values(types), code].filter(Boolean).join('\n\n');
  const { appPath } = view.app.health;
  const inAppFolder = (place?: string | null): typeof place =>
    appPath && place?.startsWith(appPath) && /[\\/]/.test(place.charAt(appPath.length))
      ? place.slice(appPath.length + 1)
      : place;
  const openTrace = (): void => {
    go({ view: 'trace' }, 'step');
    optionsSetter('trace')({ search: channel, errors: '' });
  };

  return (
    <>
      <h2>
        <code>{channel}</code> <span class="tag">{type}</span>
        <button class="quiet" onClick={openTrace}>
          See its messages
        </button>
      </h2>
      {description && <p>{description}</p>}
      <Facts
        facts={{
          Signature: entry.signature,
          Reads: entry.reads?.join(', '),
          Arguments: entry.args,
          'Seen with': entry.observedArgs,
          Prefer: entry.prefer,
          Source: inAppFolder(entry.source),
          Handler: type !== 'receive' && entry.hasHandler === false && 'none',
        }}
      />
      {text && (
        <details>
          <summary>Code {definedAt && <span class="muted">{inAppFolder(definedAt)}</span>}</summary>
          <pre class="block">{text}</pre>
        </details>
      )}
      <ul aria-label="Procedures">
        {procedures.map(({ name, stats = {} }) => (
          <li key={name}>
            <code>{name}</code> <Counts stats={stats} />
          </li>
        ))}
      </ul>
      {type === 'receive' ? (
        <Empty>The main process pushes on this channel, so it cannot be called.</Empty>
      ) : (
        <CallForm entry={entry} view={view} onChanged={onChanged} />
      )}
    </>
  );
}

export function Counts({ stats: { calls = 0, errors = 0, p50Ms } }: { stats: Stats }): VNode {
  return (
    <>
      <span class="muted">
        {calls}×{p50Ms != null && ` · ${inMs(p50Ms)}`}
      </span>{' '}
      {errors > 0 && <span class="bad">{errors} failed</span>}
    </>
  );
}
