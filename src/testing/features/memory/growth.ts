import { clip } from '../../../shared/values/json.js';
import type { Growth, ListenerGroup, ProcessUse, Reading } from './outputs.js';

const MAX_GROUPS = 10;
const MAX_CHANNEL_LENGTH = 100;
/** One line that listens on more channels than this is making up their names. */
const MAX_CHANNELS_A_LINE = 3;
const FIGURES = ['heapKb', 'buffersKb', 'nodes', 'domListeners', 'ipcListeners'] as const;

const lineOf = ({ process, window, at, via }: ListenerGroup): string => JSON.stringify([process, window, at, via]);
const keyOf = (group: ListenerGroup): string => lineOf(group) + group.channel;
const channelOf = ({ window, channel }: ListenerGroup): string => `${window} ${channel}`;

function sumBy(groups: ListenerGroup[], key: (group: ListenerGroup) => string): Map<string, ListenerGroup> {
  const sums = new Map<string, ListenerGroup>();
  for (const group of groups) {
    const earlier = sums.get(key(group));
    sums.set(key(group), { ...(earlier ?? group), count: (earlier?.count ?? 0) + group.count });
  }
  return sums;
}

/** Those on channels that have at least `least` listeners, largest first. */
export function largestGroups(all: ListenerGroup[], least: number): { listeners: ListenerGroup[]; omitted?: number } {
  const byChannel = sumBy(all, channelOf);
  const lines = Map.groupBy(sumBy(all, keyOf).values(), lineOf);
  const groups = [...lines.values()].flatMap((ofLine) => {
    const singles = ofLine.filter(({ count, at }) => at && count === 1);
    const isFolded = singles.length > MAX_CHANNELS_A_LINE;
    const folded = { ...(singles[0] as ListenerGroup), channels: singles.length, count: singles.length };
    const rest = isFolded ? ofLine.filter(({ count }) => count > 1) : ofLine;
    const crowded = rest.filter((group) => (byChannel.get(channelOf(group))?.count ?? 0) >= least);
    return isFolded ? [folded, ...crowded] : crowded;
  });
  const listeners = groups
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_GROUPS)
    .map((group) => ({ ...group, channel: clip(group.channel, MAX_CHANNEL_LENGTH) }));
  return { listeners, omitted: groups.length - listeners.length || undefined };
}

/** What was measured in only one of the two is not compared. */
export function growthOf(before: Reading, after: Reading): Growth {
  const processes = after.processes.flatMap((use) => {
    const earlier = before.processes.find(({ window }) => window === use.window);
    if (!earlier) return [];
    const { process, window } = use;
    const reloaded = before.documents.get(window) !== after.documents.get(window) || undefined;
    return { process, window, heapKb: 0, ...changesOf(earlier, use), reloaded };
  });
  return {
    seconds: Math.round((after.takenAt - before.takenAt) / 1000),
    windows: after.windows - before.windows || undefined,
    processes,
    ...largestGroups(addedListeners(before, after), 1),
  };
}

function changesOf(before: ProcessUse, after: ProcessUse): Partial<ProcessUse> {
  const changes = FIGURES.map((figure) => [figure, (after[figure] ?? NaN) - (before[figure] ?? NaN)]);
  return Object.fromEntries(changes.filter(([, change]) => change));
}

/** A listener that has only been replaced may have gained a place, so its channel must have grown too. */
function addedListeners(before: Reading, after: Reading): ListenerGroup[] {
  const comparable = after.listeners.filter(({ window }) => before.listenersOf.has(window));
  const [earlierChannels, channels] = [sumBy(before.listeners, channelOf), sumBy(comparable, channelOf)];
  const earlier = sumBy(before.listeners, keyOf);
  return [...sumBy(comparable, keyOf)].flatMap(([key, group]) => {
    const channel = channelOf(group);
    const onChannel = (channels.get(channel)?.count ?? 0) - (earlierChannels.get(channel)?.count ?? 0);
    const count = Math.min(onChannel, group.count - (earlier.get(key)?.count ?? 0));
    return count > 0 ? { ...group, count } : [];
  });
}
