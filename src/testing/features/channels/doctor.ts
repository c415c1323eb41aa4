import { didYouMean, nearest } from '../../../shared/nearest.js';
import type { CallType, ChannelName } from '../../core/ipc/ipcCall.js';
import type { UnsentLine } from '../unsent/unsentCalls.js';
import { receiversOf, type Catalog } from './catalog.js';
import type { Finding } from './outputs.js';

/** Comparing every name with every other would block the app when thousands have drifted. */
const MAX_SUGGESTED = 100;

const REGISTER = { invoke: 'ipcMain.handle', send: 'ipcMain.on' };
const otherType = (type: CallType): CallType => (type === 'invoke' ? 'send' : 'invoke');
const times = (count: number): string => (count === 1 ? 'once' : `${count} times`);

/** The drift between what is declared, handled, called and described. */
export function findDrift(catalog: Catalog): Finding[] {
  const all = catalog.all();
  let suggested = 0;
  const suggest = (typed: string): string => {
    if (++suggested > MAX_SUGGESTED) return '';
    const names = all.map(({ channel }) => channel).filter((channel) => channel !== typed);
    return didYouMean(nearest(typed, names));
  };
  return [...declarationDrift(catalog, all), ...strayCalls(catalog, suggest), ...metadataDrift(catalog, all, suggest)];
}

function* declarationDrift(catalog: Catalog, all: ChannelName[]): Generator<Finding> {
  const receivers = catalog.allReceivers();
  for (const { channel, type } of all) {
    if (catalog.isUndeclared({ channel, type })) {
      const isPush = type === 'receive';
      yield {
        kind: isPush ? 'pushed-undeclared' : 'handled-undeclared',
        channel,
        detail: `"${channel}" ${isPush ? 'was pushed' : `has an ${REGISTER[type]}`}, but is not declared under ${type}.`,
        recovery: `Add it to the ${type} list of defineChannels, or remove the ${isPush ? 'push' : 'handler'}.`,
      };
    } else if (type !== 'receive' && !catalog.hasHandler({ channel, type }, receivers)) {
      yield {
        kind: 'declared-unhandled',
        channel,
        detail: `"${channel}" is declared under ${type}, but nothing handles it.${mixUp(catalog, channel, type)}`,
        recovery: `Register it with ${REGISTER[type]}, or take it out of defineChannels.`,
      };
    }
  }
}

function* strayCalls(catalog: Catalog, suggest: (typed: string) => string): Generator<Finding> {
  const { discovery, pages } = catalog;
  const open = new Map(pages.all().map((page) => [page.id, receiversOf(page)]));
  const stray = [...discovery.unhandled.values()].filter((call) => !catalog.hasHandler(call, open.get(call.window)));
  for (const calls of Map.groupBy(stray, ({ type, channel }) => `${type} ${channel}`).values()) {
    const { type, channel } = calls[0] as (typeof stray)[number];
    const count = calls.reduce((sum, call) => sum + call.calls, 0);
    const windows = calls.map(({ window }) => window).join(', ');
    const owners = catalog.windowsHandling({ type, channel });
    const elsewhere = owners.length > 0 ? ` Only window ${owners.join(', ')} has a handler.` : '';
    yield {
      kind: 'called-unhandled',
      channel,
      detail: `Window ${windows} used ${type} on "${channel}" ${times(count)}, and nothing handled it.${elsewhere}${mixUp(catalog, channel, type)}`,
      recovery: `${suggest(channel)}Correct the call in the page or its preload, or register it with ${REGISTER[type]}.`,
    };
  }
}

export function unclonableArguments({ channel, procedure, window, through, count, at }: UnsentLine): Finding {
  const what = through ?? `"${channel}"${procedure ? ` (${procedure})` : ''}`;
  return {
    kind: 'unclonable-argument',
    channel,
    detail: `Window ${window} called ${what} ${times(count)} with an argument that cannot be cloned, so nothing was sent.${at ? ` The call is at ${at}.` : ''}`,
    recovery:
      'Pass plain data, with no function, symbol or Proxy in it. The state of Vue, MobX or Immer is a Proxy: pass a plain copy, such as JSON.parse(JSON.stringify(value)).',
  };
}

function* metadataDrift(catalog: Catalog, all: ChannelName[], suggest: (typed: string) => string): Generator<Finding> {
  const known = new Set(all.map(({ channel }) => channel));
  for (const channel of new Set([...catalog.metadata.keys(), ...known])) {
    if (!known.has(channel)) {
      yield {
        kind: 'unknown-metadata',
        channel,
        detail: `The metadata describes "${channel}", which is not declared or handled, and has not been pushed.`,
        recovery: `${suggest(channel)}Correct or remove the entry, unless the app has yet to register or push it.`,
      };
    }
    const { prefer } = catalog.describe({ channel, type: 'invoke' });
    if (prefer !== undefined && !known.has(prefer)) {
      yield {
        kind: 'unknown-prefer',
        channel,
        detail: `"${channel}" tells callers to prefer "${prefer}", which does not exist.`,
        recovery: `${suggest(prefer)}Correct or remove its prefer.`,
      };
    }
  }
}

function mixUp(catalog: Catalog, channel: string, type: CallType): string {
  const other = otherType(type);
  return catalog.hasHandler({ channel, type: other })
    ? ` It has an ${REGISTER[other]}, which serves only ${other}.`
    : '';
}
