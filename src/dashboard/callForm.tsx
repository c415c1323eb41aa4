import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { bodyInCurlLine, curlLine, encodeName } from '../shared/curl.js';
import { hasToken, send, withQuery } from './api.js';
import { CallReply, type Call } from './callReply.js';
import { draftOf, keepDraft } from './drafts.js';
import { useRedraw } from './hooks.js';
import { Check, type ViewProps } from './parts.js';
import type { ChannelEntry } from './replies.js';

/** The last on each channel, which outlasts a look at another. */
const calls = new Map<string, Call>();

export function CallForm({
  entry,
  view,
  onChanged,
}: {
  entry: ChannelEntry;
  view: ViewProps;
  onChanged(): void;
}): VNode {
  const { window, options, set } = view;
  const route = `/ipc/${entry.type}/${encodeName(entry.channel)}`;
  const [, redraw] = useRedraw();
  const [copied, setCopied] = useState('');
  const { text: body = bodyInCurlLine(entry.example ?? '') ?? '', whyNotKept } = draftOf(entry);
  const last = calls.get(route);
  const isWaiting = last && !last.reply;

  const output = useRef<HTMLDivElement>(null);
  const atFirst = useRef(last);
  useLayoutEffect(() => {
    if (last !== atFirst.current) output.current?.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }, [last]);

  const path = withQuery(route, { effects: options.effects, profile: options.profile, window });
  const curl = curlLine(
    { port: Number(location.port), needsToken: hasToken() },
    { method: 'POST', path, body: body.trim() || undefined },
  );
  const call = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (calls.has(route) && !calls.get(route)?.reply) return;
    const sent = { sentAt: Date.now(), withEffects: Boolean(options.effects) };
    calls.set(route, sent);
    redraw();
    calls.set(route, { ...sent, reply: await send(path, body) });
    onChanged();
  };

  return (
    <>
      <form onSubmit={(event) => void call(event)}>
        <label for="arguments">Arguments, as JSON</label>
        <textarea
          id="arguments"
          rows={3}
          spellcheck={false}
          // Or the browser would store the text by itself.
          autocomplete="off"
          placeholder={'Nothing, one value, or {"args": [first, second]}'}
          value={body}
          onInput={(event) => {
            keepDraft(entry, event.currentTarget.value);
            redraw();
          }}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && void call(event)}
        />
        {whyNotKept && <small class="muted">A reload forgets these arguments, since {whyNotKept}.</small>}
        <div class="actions">
          <button class="primary" title="Ctrl+Enter" aria-disabled={isWaiting}>
            Call
          </button>
          <button type="button" onClick={() => void navigator.clipboard.writeText(curl).then(() => setCopied(curl))}>
            {copied === curl ? 'Copied' : 'Copy as curl'}
          </button>
          <Check label="With effects" value={options.effects} set={(effects) => set({ effects })} />
          <Check label="With profile" value={options.profile} set={(profile) => set({ profile })} />
        </div>
        <pre class="block muted">{curl}</pre>
      </form>
      <div ref={output} class="reply" role="status" aria-label="Reply">
        {last && <CallReply call={last} />}
      </div>
    </>
  );
}
