// A live list, with its filters above it.
import { Fragment, type ComponentChildren, type VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { IsShown } from './hooks.js';
import { Row } from './lines.js';
import { Check, clockTime, Empty, OwnProblem, type ViewProps } from './parts.js';
import { go } from './place.js';
import type { Entry } from './replies.js';
import { FEED_LENGTH, useFeed } from './useFeed.js';

const FOLLOW_MARGIN = 30;

interface Drawing<Item> {
  line(entry: Item, isOver: boolean): VNode;
  /** What a row of the running app opens to. */
  inside?(entry: Item): VNode;
}

interface FeedProps<Item> extends Drawing<Item> {
  view: ViewProps;
  label: string;
  path: string;
  /** The view's options that the route takes. */
  filters: string[];
  rereads?: boolean;
  /** Between the filters and the list. */
  above?: VNode;
  children: ComponentChildren;
}

export function Feed<Item extends Entry>(props: FeedProps<Item>): VNode {
  const { view, label, path, filters, rereads, above, line, inside, children } = props;
  const { app, window, options, set } = view;
  const [pausedAt, setPausedAt] = useState(0);
  const query = { ...Object.fromEntries(filters.map((name) => [name, options[name]?.trim()])), window };
  const { source, rows, hasOlder, unwatched, failure } = useFeed<Item>({ path, query, rereads }, pausedAt > 0);

  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => void (isFollowing.current = true), [source]);
  useLayoutEffect(() => {
    if (isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [rows, useContext(IsShown)]);
  const followIfAtTheEnd = (): void => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOW_MARGIN;
  };

  const clearFilters = (): void => {
    set(Object.fromEntries(filters.map((name) => [name, ''])), 'step');
    go({ window: undefined });
  };
  const hasRestarted = app.starts.some((start) => start > pausedAt);
  // By the number of rows before it.
  const starts = new Map(
    app.starts.map((start) => {
      const index = rows.findIndex(({ entry }) => Date.parse(entry.time) >= start);
      return [index < 0 && !(pausedAt && start > pausedAt) ? rows.length : index, start];
    }),
  );
  const startBefore = (index: number): ComponentChildren =>
    index > 0 && starts.has(index) && <p class="divider">The app started at {clockTime(starts.get(index) ?? 0)}</p>;

  return (
    <section class="column">
      <div class="bar">
        {children}
        <Check label="Pause" value={String(pausedAt > 0)} set={(isOn) => setPausedAt(isOn ? Date.now() : 0)} />
      </div>
      {above}
      <OwnProblem failure={failure} app={app} />
      {window && <p class="note">Only window {window}. What the main process does by itself is left out.</p>}
      {unwatched && <p class="note">{unwatched}</p>}
      {pausedAt > 0 && (
        <p class="note warn">
          Paused at {clockTime(pausedAt)}. {hasRestarted && 'The app has restarted since.'}
        </p>
      )}
      <div
        ref={scroller}
        class="scroller feed"
        role="log"
        aria-live="off"
        aria-label={label}
        tabIndex={0}
        onScroll={followIfAtTheEnd}
        // A row that has been opened stays in sight.
        onToggleCapture={({ target }) =>
          (target as HTMLDetailsElement).open ? (isFollowing.current = false) : followIfAtTheEnd()
        }
      >
        {source && rows.length === 0 && !failure && (
          <Empty>
            {Object.values(query).some(Boolean) ? (
              <>
                Nothing matches, of what the app still has. <button onClick={clearFilters}>Clear the filters</button>
              </>
            ) : (
              'Nothing yet.'
            )}
          </Empty>
        )}
        {hasOlder && <Empty>These are the newest {FEED_LENGTH}. A filter finds older ones.</Empty>}
        {rows.map(({ run, entry }, index) => (
          <Fragment key={`${run} ${entry.seq}`}>
            {startBefore(index)}
            <TimedRow
              entry={entry}
              isOver={run !== app.run || app.trouble?.reason === 'app-exited'}
              line={line}
              inside={inside}
            />
          </Fragment>
        ))}
        {startBefore(rows.length)}
      </div>
    </section>
  );
}

function TimedRow<Item extends Entry>({
  entry,
  isOver,
  line,
  inside,
}: { entry: Item; isOver: boolean } & Drawing<Item>): VNode {
  return useMemo(
    () => (
      <Row entry={entry} inside={isOver ? undefined : inside?.(entry)}>
        <time class="muted">{clockTime(entry.time) + (/\.\d+/.exec(entry.time)?.[0] ?? '')}</time>
        {line(entry, isOver)}
      </Row>
    ),
    [entry, isOver],
  );
}
