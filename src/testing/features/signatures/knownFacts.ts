import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Deadline } from '../../../shared/deadline.js';
import type { SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import { readFacts, type HandlerFacts, type Registered } from './describeHandler.js';

/** V8 copies a function's scopes to tell of it, which in a large bundle takes a millisecond or two. */
const READ_IN_ONE_TURN = 16;

interface Entry {
  /** How many functions the channel had. */
  count: number;
  reading: Promise<unknown>;
  isRead: boolean;
  facts?: HandlerFacts;
}

/** By a channel's first function, so that an entry goes with it, and by name, since channels may share one. */
const entries = new WeakMap<object, Map<string, Entry>>();

function entryOf({ channel, functions }: Registered): Entry | undefined {
  const entry = entries.get(functions[0] as object)?.get(channel);
  return entry?.count === functions.length ? entry : undefined;
}

export const knownFacts = (registered: Registered): HandlerFacts | undefined => entryOf(registered)?.facts;

export const isUnread = (registered: Registered): boolean =>
  registered.functions.length > 0 && !entryOf(registered)?.isRead;

/** Reads a channel afresh. One that could not be read stays unread. */
export async function reread(places: SourcePlaces, registered: Registered): Promise<void> {
  const { channel, functions } = registered;
  if (!functions[0]) return;
  const named = entries.get(functions[0]) ?? new Map<string, Entry>();
  const entry: Entry = {
    ...entryOf(registered),
    count: functions.length,
    isRead: entryOf(registered)?.isRead ?? false,
    reading: readFacts(places, registered).then(
      (facts) => Object.assign(entry, { facts, isRead: true }),
      () => named.delete(channel),
    ),
  };
  entries.set(functions[0], named.set(channel, entry));
  await entry.reading;
}

/** Reads those that are new, in this order, and leaves the app its turns. It goes on after the deadline, for the next ask. */
export async function readAll(places: SourcePlaces, all: Registered[], deadline: Deadline): Promise<void> {
  const unread = all.filter(isUnread);
  const readOn = async (): Promise<void> => {
    while (unread.length > 0) {
      const some = unread.splice(0, READ_IN_ONE_TURN);
      await Promise.all(some.map((registered) => entryOf(registered)?.reading ?? reread(places, registered)));
      await nextTurn();
    }
  };
  // Two, so that this thread works for one while the parser works for the other.
  if (unread.length > 0) await deadline.wait(Promise.all([readOn(), nextTurn().then(readOn)]));
}
