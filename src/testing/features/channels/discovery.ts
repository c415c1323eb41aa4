import type { IpcMain } from 'electron';
import QuickLRU from 'quick-lru';
import { now } from '../../../shared/clock.js';
import { HOOKS, tryHook } from '../../core/degradation.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { ChannelName, IpcCall, UnhandledCall } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import { callSiteOf, type CallSite } from '../../core/sourceMaps/callSite.js';
import { ObservedArgs } from './observedArgs.js';
import { Registrations } from './registrations.js';

const MAX_CALLED = 10_000;
/** Pushes and stray calls have no registration to bound them, and some apps make up a name for each reply. */
const MAX_UNREGISTERED = 1000;

interface Pushed {
  calls: number;
  args: ObservedArgs;
  site: CallSite;
}

type Stray = Omit<UnhandledCall, 'args' | 'scope'> & { calls: number };

interface Called {
  byUi: ObservedArgs;
  byHarness: ObservedArgs;
}

const newCalled = (): Called => ({ byUi: new ObservedArgs(), byHarness: new ObservedArgs() });

/** A caller chooses the arguments of a preload function, and those in its own code, as it does a channel's. */
function isCallersGuess({ fromHarness, scope }: IpcCall): boolean {
  const given = scope && trafficOf(scope).page?.given;
  return fromHarness === true || given === 'function' || given === 'code';
}

/** It holds up to twice its `maxSize`. */
const recent = <Value>(capacity: number, onEviction?: () => void): QuickLRU<string, Value> =>
  new QuickLRU({ maxSize: capacity / 2, onEviction });

function use<Value>(map: QuickLRU<string, Value>, key: string, create: () => Value): Value {
  return map.get(key) ?? (map.set(key, create()).get(key) as Value);
}

/** What can be learnt of the app's channels only by watching: where they come from, and what they carry. */
export class Discovery {
  /** How many of each were forgotten to make room. */
  readonly dropped = { pushed: 0, unhandled: 0 };
  readonly pushed = recent<Pushed>(MAX_UNREGISTERED, () => this.dropped.pushed++);
  readonly unhandled = recent<Stray>(MAX_UNREGISTERED, () => this.dropped.unhandled++);
  private readonly called = { invoke: recent<Called>(MAX_CALLED), send: recent<Called>(MAX_CALLED) };
  /** For a caller's own call: what to learn from it, if it succeeds. */
  private readonly onSuccess = new WeakMap<IpcCall, () => void>();
  private readonly registrations = new WeakMap<IpcMain, Registrations>();

  constructor(tap: IpcTap) {
    tap.on('watching', (ipc) => tryHook(HOOKS.sends, () => this.registrations.set(ipc, new Registrations(ipc))));
    tap.on('handlerAdded', (ipc, channel, callee) => this.registrations.get(ipc)?.noteHandler(channel, callee));
    tap.on('started', (call) => this.noteCall(call));

    tap.on('ended', (call) => call.scope && !call.failure && !call.interception && this.onSuccess.get(call)?.());
    tap.on('pushed', ({ channel, args, callee }) => {
      const pushed = use(this.pushed, channel, () => ({
        calls: 0,
        args: new ObservedArgs(),
        site: callSiteOf(callee),
      }));
      pushed.calls++;
      pushed.args.add(pushed.args.read(args, now()));
    });
    tap.on('unhandled', ({ type, window, channel, scope }) => {
      // What a bridge has made of a caller's guess is no drift of the app's.
      if (scope && trafficOf(scope).expectsCall) return;
      use(this.unhandled, `${type} ${window} ${channel}`, () => ({ type, window, channel, calls: 0 })).calls++;
    });
  }

  /** A caller's guesses are no evidence. They show only if they succeeded, and until the UI has used the channel. */
  argsOf({ type, channel }: ChannelName): string | null {
    if (type === 'receive') return this.pushed.peek(channel)?.args.text ?? null;
    const called = this.called[type].peek(channel);
    return called?.byUi.text ?? called?.byHarness.text ?? null;
  }

  siteOf({ type, channel }: ChannelName, receivers: IpcMain[]): CallSite | undefined {
    if (type === 'receive') return this.pushed.peek(channel)?.site;
    return receivers.map((ipc) => this.registrations.get(ipc)?.siteOf(type, channel)).find(Boolean);
  }

  listenerSites(ipc: IpcMain, channel: string): (CallSite | undefined)[] {
    return this.registrations.get(ipc)?.listenerSites(channel) ?? [];
  }

  private noteCall(call: IpcCall): void {
    const called = use(this.called[call.type], call.channel, newCalled);
    const isGuess = isCallersGuess(call);
    const observed = isGuess ? called.byHarness : called.byUi;
    const types = observed.read(call.args, call.startedAt);
    if (!isGuess) observed.add(types);
    else if (types) this.onSuccess.set(call, () => observed.add(types));
  }
}
