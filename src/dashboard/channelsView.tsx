import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { MAX_BYTES, withQuery } from './api.js';
import { Channel, Counts } from './channelDetails.js';
import { useRedraw, useRoute } from './hooks.js';
import { Bar, Choice, Empty, inMs, OwnProblem, Search, wordsTest, type Choices, type ViewProps } from './parts.js';
import type { ChannelEntry } from './replies.js';

const REFRESH_MS = 3000;
const ALL_CHANNELS = withQuery('/ipc/channels', { limit: 100_000, maxBytes: MAX_BYTES });
const PAGE_LENGTH = 200;
/** A full bar. The scale is logarithmic, since one slow channel would flatten the rest. */
const SLOW_MS = 1000;
const NO_CHOICE = { channel: '', type: '' };

type Listing = { channels?: (Omit<ChannelEntry, 'type'> & Partial<ChannelEntry>)[] };

const keyOf = ({ type, channel }: ChannelEntry): string => `${type} ${channel}`;

export function ChannelsView(view: ViewProps): VNode {
  const { app, options, set } = view;
  const { search, category } = options;
  const [calls, countCall] = useRedraw();
  const { reply, failure } = useRoute<Listing>(ALL_CHANNELS, REFRESH_MS, [app.run, app.trouble?.reason, calls]);
  const [shown, setShown] = useState(PAGE_LENGTH);

  const all = useMemo(
    () => (reply?.channels ?? []).map((entry): ChannelEntry => ({ type: 'invoke', ...entry })),
    [reply],
  );
  const categories = [...new Set(all.flatMap((entry) => entry.category ?? []))].sort();
  const matches = useMemo(() => {
    const hasWords = wordsTest(search);
    return all.filter(
      (entry) =>
        (!category || entry.category === category) &&
        hasWords([entry.channel, entry.description, entry.signature].join('\n')),
    );
  }, [all, search, category]);
  // One that has gone is never replaced by another, which the next key would call.
  const chosen = options.channel
    ? all.find(({ channel, type }) => channel === options.channel && type === (options.type || type))
    : matches[0];
  const index = chosen ? matches.indexOf(chosen) : -1;
  useEffect(() => void document.getElementById(`channel-${index}`)?.scrollIntoView({ block: 'nearest' }), [index]);

  const choose = ({ channel, type }: ChannelEntry, how?: 'step'): void => {
    const isFirstOfName = all.find((entry) => entry.channel === channel)?.type === type;
    set({ channel, type: isFirstOfName && type === 'invoke' ? '' : type }, how);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = matches[index + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
    if (next) choose(next);
    if (event.key === 'Enter') document.getElementById('arguments')?.focus();
    if (next || event.key === 'Enter') event.preventDefault();
  };
  const showMoreAtTheEnd = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollTop > scrollHeight - 2 * clientHeight && shown < matches.length) setShown(shown + PAGE_LENGTH);
  };
  const active = index < 0 ? undefined : `channel-${index}`;

  return (
    <div class="split">
      <section class="column">
        <div class="bar">
          <Search
            label="Search channels"
            value={search}
            set={(text) => set({ search: text, ...NO_CHOICE })}
            aria-controls="channels"
            aria-activedescendant={active}
            onKeyDown={onKeyDown}
          />
          {(category || categories.length > 0) && (
            <Choice
              label="Category"
              value={category}
              choices={[['', 'All categories'], ...categories.map((name): Choices[0] => [name, name])]}
              set={(name) => set({ category: name, ...NO_CHOICE })}
            />
          )}
          <span class="muted">{reply && matches.length}</span>
        </div>
        <OwnProblem failure={failure} app={app} />
        {reply && matches.length === 0 && (
          <Empty>{all.length > 0 ? 'No channel matches.' : 'The app has no channels yet.'}</Empty>
        )}
        <ul
          id="channels"
          class="scroller"
          role="listbox"
          aria-label="Channels"
          tabIndex={0}
          aria-activedescendant={active}
          onKeyDown={onKeyDown}
          onScroll={(event) => showMoreAtTheEnd(event.currentTarget)}
        >
          {matches.slice(0, Math.max(shown, index + 2)).map((entry, position) => (
            <li
              key={keyOf(entry)}
              id={`channel-${position}`}
              role="option"
              aria-selected={position === index}
              onClick={() => choose(entry, 'step')}
            >
              <ChannelRow entry={entry} />
            </li>
          ))}
        </ul>
      </section>
      <section
        key={chosen && keyOf(chosen)}
        class="scroller padded"
        aria-label="Call"
        // The first match is only shown. To use it makes it the choice, wherever the list then moves it.
        onFocusIn={() => chosen && choose(chosen)}
      >
        {chosen && <Channel listed={chosen} view={view} onChanged={countCall} />}
        {reply && !chosen && options.channel && <Empty>The app has no channel “{options.channel}” now.</Empty>}
      </section>
    </div>
  );
}

function ChannelRow({
  entry: { channel, type, signature, description, prefer, stats },
}: {
  entry: ChannelEntry;
}): VNode {
  const share = (ms: number): number => Math.log1p(ms) / Math.log1p(SLOW_MS);
  const median = stats?.p50Ms;
  const slow = stats?.p95Ms ?? median ?? 0;
  return (
    <>
      <div class="about">
        <code>{channel}</code> {signature && <code class="muted">{signature} </code>}
        {type !== 'invoke' && <span class="tag">{type}</span>}
        {description && <div class="muted">{description}</div>}
        {prefer && <div class="warn">Prefer {prefer}</div>}
      </div>
      {stats && (
        <div class="latency">
          {median != null && (
            <Bar outer={share(slow)} inner={share(median)} title={`Median ${inMs(median)}, p95 ${inMs(slow)}`} />
          )}
          <Counts stats={stats} />
        </div>
      )}
    </>
  );
}
