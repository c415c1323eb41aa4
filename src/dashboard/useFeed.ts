import { useRef, useState } from 'preact/hooks';
import { ask, MAX_BYTES, runOf, withQuery, type Failure, type Query, type Reply } from './api.js';
import { useRepeat } from './hooks.js';
import type { Entry } from './replies.js';

export const FEED_LENGTH = 300;
const EVERY_MS = 400;
const REREAD_EVERY_MS = 1000;

export interface Feed<Item> {
  /** The request that they answer. */
  source?: string;
  /** Each start of the app may number its entries anew. */
  rows: { run?: string; entry: Item }[];
  /** The start that has answered last, and its cursor. */
  run?: string;
  cursor: number;
  hasOlder?: boolean;
  unwatched?: string;
  failure?: Failure;
}

export interface FeedSource {
  path: string;
  query: Query;
  /** The filter looks at how an entry ends, so one that the cursor has passed while it was pending may match later. */
  rereads?: boolean;
}

type Page<Item> = { data: { entries?: Item[]; cursor?: number; omitted?: number; unwatched?: string } };

/** The newest entries of a list that grows. A flood costs no more than a trickle, since the harness does the cutting. */
export function useFeed<Item extends Entry>({ path, query, rereads }: FeedSource, isPaused: boolean): Feed<Item> {
  const [feed, setFeed] = useState<Feed<Item>>({ rows: [], cursor: 0 });
  const source = withQuery(path, query);
  const read = (since: number): Promise<Reply<Page<Item>>> =>
    ask(withQuery(path, { ...query, since, limit: FEED_LENGTH, maxBytes: MAX_BYTES }));

  // It outlasts a filter, since what an earlier start has told cannot be asked for again.
  const unfiltered = useRef(feed);
  if (feed.source === path) unfiltered.current = feed;

  // This closure serves until the source or the pause changes.
  let known = [feed, unfiltered.current].find((each) => each.source === source) ?? { rows: [], cursor: 0 };
  const load = async (isCurrent: () => boolean): Promise<void> => {
    if (isPaused && known.source) return setFeed(known);
    // What was pending is read again, for its result.
    const pending = known.rows.find(({ run, entry }) => entry.pending && run === known.run)?.entry.seq;
    let since = rereads ? 0 : (pending ?? known.cursor + 1) - 1;
    let reply = await read(since);
    if (since > 0 && reply.headers && runOf(reply) !== known.run) reply = await read((since = 0));
    if (!isCurrent()) return;
    known = reply.ok ? { ...merged(known, reply, since), source } : { ...known, failure: reply };
    setFeed(known);
  };
  useRepeat(load, rereads ? REREAD_EVERY_MS : EVERY_MS, [source, isPaused]);
  return feed;
}

function merged<Item extends Entry>(
  known: Feed<Item>,
  reply: Reply<Page<Item>> & { ok: true },
  since: number,
): Feed<Item> {
  const { entries = [], cursor = 0, omitted, unwatched = '' } = reply.data;
  const run = runOf(reply);
  const isSameRun = run === known.run;
  // What an earlier start has told stays, unless this one tells it again, as it does its logs under `run`.
  const toldFrom = entries[0] ? Date.parse(entries[0].firstTime ?? entries[0].time) : Infinity;
  const end = known.rows.findIndex(({ run: from, entry }) =>
    from === run ? entry.seq > since : since === 0 && Date.parse(entry.time) >= toldFrom,
  );
  const all = [...known.rows.slice(0, end < 0 ? undefined : end), ...entries.map((entry) => ({ run, entry }))];
  // A reply says only what is unwatched about its own entries.
  const said = (isSameRun && known.unwatched) || '';
  return {
    rows: end < 0 && entries.length === 0 ? known.rows : all.slice(-FEED_LENGTH),
    run,
    cursor,
    hasOlder: known.hasOlder || Boolean(omitted) || all.length > FEED_LENGTH,
    unwatched: unwatched.length > said.length ? unwatched : said,
  };
}
