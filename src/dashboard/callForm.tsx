import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { bodyInCurlLine, curlLine, encodeName } from '../shared/curl.js';
import type { Json } from '../shared/values/json.js';
import { hasToken, send, withQuery, type Reply } from './api.js';
import { Details } from './channelDetails.js';
import { Check, Empty } from './parts.js';
import type { ChannelEntry } from './replies.js';
import { Tree } from './tree.js';

interface CallFormProps {
  entry: ChannelEntry;
  window?: number;
  onChanged(): void;
}

/** For each channel, and they outlast a look at another. */
const drafts = new Map<string, string>();
const replies = new Map<string, Reply<object> | 'waiting'>();

export function CallForm({ entry, window, onChanged }: CallFormProps): VNode {
  const { channel, type, description, example } = entry;
  const route = `/ipc/${type}/${encodeName(channel)}`;
  const [body, setBody] = useState(drafts.get(route) ?? bodyInCurlLine(example ?? '') ?? '');
  const [effects, setEffects] = useState(false);
  const reply = replies.get(route);
  const [copied, setCopied] = useState('');

  const path = withQuery(route, { effects, window });
  const curl = curlLine(
    { port: Number(location.port), needsToken: hasToken() },
    { method: 'POST', path, body: body.trim() || undefined },
  );
  const call = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (reply === 'waiting') return;
    replies.set(route, 'waiting');
    onChanged();
    replies.set(route, await send(path, body));
    onChanged();
  };
  const facts = Object.entries({
    Signature: entry.signature,
    Reads: entry.reads?.join(', '),
    Arguments: entry.args,
    'Seen with': entry.observedArgs,
    Prefer: entry.prefer,
    Source: entry.source,
    Handler: type !== 'receive' && !entry.hasHandler && 'none',
  });

  return (
    <>
      <h2>
        <code>{channel}</code> <span class="tag">{type}</span>
      </h2>
      {description && <p>{description}</p>}
      <dl>
        {facts.map(
          ([name, value]) =>
            value && (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </Fragment>
            ),
        )}
      </dl>
      <Details entry={entry} />
      {type === 'receive' ? (
        <Empty>The main process pushes on this channel. Its messages are in the trace.</Empty>
      ) : (
        <form onSubmit={(event) => void call(event)}>
          <label for="arguments">Arguments, as JSON</label>
          <textarea
            id="arguments"
            rows={4}
            spellcheck={false}
            placeholder={'Nothing, one value, or {"args": [first, second]}'}
            value={body}
            onInput={({ currentTarget: { value } }) => {
              drafts.set(route, value);
              setBody(value);
            }}
            onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && void call(event)}
          />
          <div class="actions">
            <button class="primary" title="Ctrl+Enter" aria-disabled={reply === 'waiting'}>
              Call
            </button>
            <button type="button" onClick={() => void navigator.clipboard.writeText(curl).then(() => setCopied(curl))}>
              {copied === curl ? 'Copied' : 'Copy as curl'}
            </button>
            <Check label="With effects" isOn={effects} set={setEffects} />
          </div>
          <pre class="curl">{curl}</pre>
        </form>
      )}
      <div role="status" aria-label="Reply">
        {reply === 'waiting' && <Empty>Waiting for the reply…</Empty>}
        {reply && reply !== 'waiting' && (
          <>
            <Verdict reply={reply} />
            <Tree value={reply as unknown as Json} openDepth={2} />
          </>
        )}
      </div>
    </>
  );
}

function Verdict({ reply }: { reply: Reply<{ meta?: { handlerFailed?: true; errors?: unknown[] } }> }): VNode {
  if (!reply.ok) return <h3 class="bad">Failed: {reply.code}</h3>;
  if (reply.meta?.handlerFailed) return <h3 class="bad">The handler answered with a failure</h3>;
  return reply.meta?.errors ? <h3 class="bad">Answered, with uncaught errors</h3> : <h3 class="good">Succeeded</h3>;
}
