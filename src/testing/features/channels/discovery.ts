import type { IpcMain } from 'electron';
import type { ChannelName } from './catalog.js';
import { now } from '../../../shared/clock.js';
import { tryHook } from '../../core/degradation.js';
import type { CallType, IpcCall, UnhandledCall } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import { callSiteOf, type CallSite } from '../../core/sourceMaps/callSite.js';
import { ObservedArgs } from './observedArgs.js';
import { RecentMap } from './recentMap.js';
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

/** What can be learnt of the app's channels only by watching: where they come from, and what they carry. */
export class Discovery {
  readonly pushed = new RecentMap<Pushed>(MAX_UNREGISTERED);
  readonly unhandled = new RecentMap<Stray>(MAX_UNREGISTERED);
  private readonly called = { invoke: new RecentMap<Called>(MAX_CALLED), send: new RecentMap<Called>(MAX_CALLED) };
  private readonly registrations = new WeakMap<IpcMain, Registrations>();

  constructor(tap: IpcTap) {
    tap.on('watching', (ipc) => tryHook('sends', () => this.registrations.set(ipc, new Registrations(ipc))));
    tap.on('handlerAdded', (ipc, channel, callee) => this.registrations.get(ipc)?.noteHandler(channel, callee));
    tap.on('started', (call) => this.noteCall(call));

    tap.on('pushed', ({ channel, args, callee }) => {
      const pushed = this.pushed.use(channel, () => ({ calls: 0, args: new ObservedArgs(), site: callSiteOf(callee) }));
      pushed.calls++;
      pushed.args.add(pushed.args.read(args, now()));
    });
    tap.on('unhandled', ({ type, window, channel, hadCatchAll, scope }) => {
      // What a bridge has made of a caller's guess is no drift of the app's.
      if (scope?.isChannelCall) return;
      this.unhandled.use(`${type} ${window} ${channel}`, () => ({ type, window, channel, hadCatchAll, calls: 0 }))
        .calls++;
    });
  }

  /** A caller's guesses are no evidence. They show only if they succeeded, and until the UI has used the channel. */
  argsOf({ type, channel }: ChannelName): string | null {
    if (type === 'receive') return this.pushed.get(channel)?.args.text ?? null;
    const called = this.called[type].get(channel);
    return called?.byUi.text ?? called?.byHarness.text ?? null;
  }

  siteOf({ type, channel }: ChannelName, receivers: IpcMain[]): CallSite | undefined {
    return type === 'receive' ? this.pushed.get(channel)?.site : this.registeredAt(type, channel, receivers);
  }

  private registeredAt(type: CallType, channel: string, receivers: IpcMain[]): CallSite | undefined {
    return receivers
      .values()
      .map((ipc) => this.registrations.get(ipc)?.siteOf(type, channel))
      .find(Boolean);
  }

  private noteCall(call: IpcCall): void {
    const called = this.called[call.type].use(call.channel, newCalled);
    const observed = call.fromHarness ? called.byHarness : called.byUi;
    const types = observed.read(call.args, call.startedAt);
    if (!call.fromHarness) observed.add(types);
    else if (types) call.onSuccess = () => observed.add(types);
  }
}
