import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { ask, withQuery, type Failure, type Query, type Reply } from './api.js';

/** A view keeps what was typed in it while another is shown, but asks for nothing. */
export const IsShown = createContext(true);

/** Runs `step` now, and again `everyMs` after each run, while the tab is shown. Nothing piles up behind a slow app. */
export function useRepeat(step: (isCurrent: () => boolean) => Promise<void>, everyMs: number, inputs: unknown[]): void {
  const isShown = useContext(IsShown);
  useEffect(() => {
    if (!isShown) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isCurrent = true;
    const run = async (isFirst: boolean): Promise<void> => {
      if (isFirst || !document.hidden) await step(() => isCurrent);
      if (isCurrent && everyMs < Infinity) timer = setTimeout(() => void run(false), everyMs);
    };
    void run(true);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [everyMs, isShown, ...inputs]);
}

export interface Loaded<Fields> {
  /** The last good reply, which stays while the app is away. */
  reply?: Fields & { headers: Headers };
  failure?: Failure;
}

export function useRoute<Fields>(
  path: string,
  everyMs: number,
  inputs: unknown[],
  patienceMs?: number,
): Loaded<Fields> {
  const [loaded, setLoaded] = useState<Loaded<Fields>>({});
  const load = async (isCurrent: () => boolean): Promise<void> => {
    const reply = await ask<Fields>(path, { signal: patienceMs ? AbortSignal.timeout(patienceMs) : null });
    if (isCurrent()) setLoaded((old) => (reply.ok ? { reply } : { reply: old.reply, failure: reply }));
  };
  useRepeat(load, everyMs, [path, ...inputs]);
  return loaded;
}

export const FEED_LENGTH = 300;
const FEED_EVERY_MS = 400;

export interface Entry {
  seq: number;
  pending?: boolean;
}

export interface Feed<Item> {
  entries: Item[];
  hasOlder: boolean;
  failure?: Failure;
}

type Page<Item> = { data: { entries: Item[]; cursor: number; omitted?: number } };

/** The newest entries of the logs or the trace. A flood costs no more than a trickle, since the harness does the cutting. */
export function useFeed<Item extends Entry>(path: string, query: Query, isPaused: boolean, run: unknown): Feed<Item> {
  const [feed, setFeed] = useState<Feed<Item>>({ entries: [], hasOlder: false });
  const source = `${String(run)} ${withQuery(path, query)}`;
  const [known] = useState({ source, entries: [] as Item[], cursor: 0, hasOlder: false });

  const load = async (isCurrent: () => boolean): Promise<void> => {
    if (known.source !== source) Object.assign(known, { source, entries: [], cursor: 0, hasOlder: false });
    else if (isPaused) return;
    // A call that was pending is read again, for its result.
    const since = (known.entries.find(({ pending }) => pending)?.seq ?? known.cursor + 1) - 1;
    const reply: Reply<Page<Item>> = await ask(withQuery(path, { ...query, since, limit: FEED_LENGTH }));
    if (!isCurrent()) return;
    if (!reply.ok) return setFeed((old) => ({ ...old, failure: reply }));
    const { entries, cursor, omitted } = reply.data;
    const all = [...known.entries.filter(({ seq }) => seq <= since), ...entries];
    Object.assign(known, { cursor, entries: all.slice(-FEED_LENGTH) });
    known.hasOlder ||= Boolean(omitted) || all.length > FEED_LENGTH;
    setFeed({ entries: known.entries, hasOlder: known.hasOlder });
  };
  useRepeat(load, FEED_EVERY_MS, [source, isPaused]);
  return feed;
}
