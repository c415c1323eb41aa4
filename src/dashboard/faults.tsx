import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { JsonObject } from '../shared/values/json.js';
import { withQuery } from './api.js';
import { useAction } from './hooks.js';
import { Choice, counted, Problem, type Choices } from './parts.js';
import type { Fault } from './replies.js';
import { preview } from './tree.js';
import type { App } from './useApp.js';

const NETWORK_FAULTS = '/dev/network/faults';

const KINDS: Record<string, JsonObject> = {
  'Refuse the connection': { fail: true },
  'Delay by 3 s': { delayMs: 3000 },
  ...Object.fromEntries([401, 404, 429, 500].map((status) => [`Answer ${status}`, { reply: { status } }])),
};
const CHOICES: Choices = Object.keys(KINDS).map((kind) => [kind, kind]);

/** Each with a button that removes it. */
export function FaultList({ app, faults }: { app: App; faults: Fault[] }): VNode {
  const removal = useAction(app.refresh);
  const remove = ({ channel, procedure, url, offline }: Fault): void => {
    const path = channel === undefined ? NETWORK_FAULTS : '/ipc/faults';
    removal.start(withQuery(path, { channel, procedure, url, offline: offline === true }), { method: 'DELETE' });
  };
  return (
    <>
      <ul class="faults" aria-label="Active faults">
        {faults.map((fault) => {
          const { channel, procedure, method, url, offline, hits = 0, ...what } = fault;
          const name = offline ? 'Offline' : [channel, procedure, method, url].filter(Boolean).join(' ');
          return (
            <li key={name}>
              <code>
                <b class="warn">{name}</b> {preview(what).slice(1, -1)}
              </code>{' '}
              <span class="muted">· {counted(Number(hits), 'hit')}</span>
              <button class="quiet" aria-label={`Remove ${name}`} onClick={() => remove(fault)}>
                Remove
              </button>
            </li>
          );
        })}
      </ul>
      <Problem failure={removal.reply?.ok === false ? removal.reply : undefined} />
    </>
  );
}

export function NetworkFaults({ app }: { app: App }): VNode {
  const [url, setUrl] = useState('');
  const [kind, setKind] = useState(CHOICES[0]?.[0] ?? '');
  const { start, reply } = useAction<{ data: { hint?: string } }>(app.refresh);
  const add = (fault: JsonObject): void => start(NETWORK_FAULTS, { body: JSON.stringify(fault) });
  const faults = app.health.networkFaults ?? [];
  const submit = (event: Event): void => {
    event.preventDefault();
    add({ url, ...KINDS[kind] });
  };
  return (
    <div class="note">
      <details>
        <summary>Add a fault</summary>
        <form class="actions" onSubmit={submit}>
          <input
            aria-label="Part of the address"
            placeholder="Part of the address, or *"
            required
            value={url}
            onInput={(event) => setUrl(event.currentTarget.value)}
          />
          <Choice label="Fault" value={kind} choices={CHOICES} set={setKind} />
          <button>Add</button>
          <button type="button" onClick={() => add({ offline: true })}>
            Go offline
          </button>
        </form>
        {reply?.ok === false ? <Problem failure={reply} /> : faults.length > 0 && reply?.data.hint}
      </details>
      <FaultList app={app} faults={faults} />
    </div>
  );
}
