import type { VNode } from 'preact';
import { encodeName } from '../shared/curl.js';
import { useRoute } from './hooks.js';
import { inMs } from './parts.js';
import type { ChannelDetails, ChannelEntry } from './replies.js';

/** The handler's types and first lines, and the procedures that the channel carries. */
export function Details({ entry: { channel, type, stats, source } }: { entry: ChannelEntry }): VNode {
  const path = `/ipc/channels/${encodeName(channel)}`;
  const { reply } = useRoute<{ data: ChannelDetails }>(path, Infinity, [stats?.calls, source]);
  // A name of two types is answered for the first.
  const { types = {}, code, definedAt, procedures = [] } = reply?.data.type === type ? reply.data : {};
  const text = [...Object.values(types), code].filter(Boolean).join('\n\n');
  return (
    <>
      {text && (
        <details>
          <summary>Code {definedAt && <span class="muted">{definedAt}</span>}</summary>
          <pre class="curl">{text}</pre>
        </details>
      )}
      {procedures.length > 0 && (
        <ul aria-label="Procedures">
          {procedures.map(({ name, stats: { calls, errors, p50Ms } }) => (
            <li key={name}>
              <code>{name}</code>{' '}
              <span class="muted">
                {calls}×{p50Ms != null && ` · ${inMs(p50Ms)}`}
              </span>{' '}
              {errors > 0 && <span class="bad">{errors} failed</span>}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
