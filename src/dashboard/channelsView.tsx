import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { CallForm } from './callForm.js';
import { useRoute } from './hooks.js';
import { Choice, Empty, inMs, Problem, type ViewProps } from './parts.js';
import type { ChannelEntry } from './replies.js';

const REFRESH_MS = 3000;
const ALL_CHANNELS = '/ipc/channels?limit=100000';
const PAGE_LENGTH = 200;
/** A full bar. The scale is logarithmic, since one slow channel would flatten the rest. */
const SLOW_MS = 1000;

const keyOf = ({ type, channel }: ChannelEntry): string => `${type} ${channel}`;

export function ChannelsView({ run, window }: ViewProps): VNode {
  const [calls, setCalls] = useState(0);
  const { reply, failure } = useRoute<{ channels: ChannelEntry[]; categories: string[] }>(ALL_CHANNELS, REFRESH_MS, [
    run,
    calls,
  ]);
  const [search, setSearch] = useState('');
  const [category, setCategory] = useState('');
  const [chosenKey, choose] = useState('');
  const [shown, setShown] = useState(PAGE_LENGTH);

  const matches = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    return (reply?.channels ?? []).filter((entry) => {
      const text = `${entry.channel}\n${entry.description ?? ''}\n${entry.signature ?? ''}`.toLowerCase();
      return (!category || entry.category === category) && words.every((word) => text.includes(word));
    });
  }, [reply, search, category]);
  const index = Math.max(
    0,
    matches.findIndex((entry) => keyOf(entry) === chosenKey),
  );
  const chosen = matches[index];
  useEffect(() => void document.getElementById(`channel-${index}`)?.scrollIntoView({ block: 'nearest' }), [index]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = matches[index + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
    if (next) choose(keyOf(next));
    if (event.key === 'Enter') document.getElementById('arguments')?.focus();
    if (next || event.key === 'Enter') event.preventDefault();
  };
  const showMoreAtTheEnd = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollTop > scrollHeight - 2 * clientHeight && shown < matches.length) setShown(shown + PAGE_LENGTH);
  };

  return (
    <div class="split">
      <section class="column">
        <div class="bar">
          <input
            type="search"
            aria-label="Search channels"
            placeholder="Search channels"
            aria-controls="channels"
            aria-activedescendant={chosen && `channel-${index}`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
          {Boolean(reply?.categories.length) && (
            <Choice
              label="Category"
              value={category}
              options={[
                ['', 'All categories'],
                ...(reply?.categories ?? []).map((name): [string, string] => [name, name]),
              ]}
              set={setCategory}
            />
          )}
          <span class="muted">{matches.length}</span>
        </div>
        <Problem failure={failure} />
        {reply && matches.length === 0 && (
          <Empty>{reply.channels.length > 0 ? 'No channel matches.' : 'The app has no channels yet.'}</Empty>
        )}
        <ul
          id="channels"
          class="scroller"
          role="listbox"
          aria-label="Channels"
          tabIndex={0}
          aria-activedescendant={chosen && `channel-${index}`}
          onKeyDown={onKeyDown}
          onScroll={(event) => showMoreAtTheEnd(event.currentTarget)}
        >
          {matches.slice(0, Math.max(shown, index + 2)).map((entry, place) => (
            <li
              key={keyOf(entry)}
              id={`channel-${place}`}
              role="option"
              aria-selected={place === index}
              onClick={() => choose(keyOf(entry))}
            >
              <Row entry={entry} />
            </li>
          ))}
        </ul>
      </section>
      <section class="scroller padded" aria-label="Call">
        {chosen && (
          <CallForm
            key={keyOf(chosen)}
            entry={chosen}
            window={window}
            onChanged={() => setCalls((count) => count + 1)}
          />
        )}
      </section>
    </div>
  );
}

function Row({ entry: { channel, type, signature, description, prefer, stats } }: { entry: ChannelEntry }): VNode {
  const share = (ms: number): string => `${Math.max(3, Math.min(100, (100 * Math.log1p(ms)) / Math.log1p(SLOW_MS)))}%`;
  return (
    <>
      <div class="about">
        <code>{channel}</code> {signature && <code class="muted">{signature} </code>}
        {type !== 'invoke' && <span class="tag">{type}</span>}
        {description && <div class="muted">{description}</div>}
        {prefer && <div class="prefer">Prefer {prefer}</div>}
      </div>
      {stats && (
        <div class="latency">
          {stats.p50Ms != null && (
            <div class="track" title={`Median ${inMs(stats.p50Ms)}, p95 ${inMs(stats.p95Ms ?? 0)}`}>
              <div class="p95" style={{ width: share(stats.p95Ms ?? 0) }} />
              <div class="p50" style={{ width: share(stats.p50Ms) }} />
            </div>
          )}
          <span class="muted">
            {stats.calls}×{stats.p50Ms != null && ` · ${inMs(stats.p50Ms)}`}
          </span>
          {stats.errors > 0 && <div class="bad">{stats.errors} failed</div>}
        </div>
      )}
    </>
  );
}
