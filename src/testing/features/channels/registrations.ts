import type { IpcMain } from 'electron';
import { registry } from '../../../main/registry.js';
import { catchAllOf } from '../../core/ipc/catchAll.js';
import { handlerOf } from '../../core/ipc/invokeHandlers.js';
import type { CallType } from '../../core/ipc/ipcCall.js';
import { callSiteOf, type CallSite } from '../../core/sourceMaps/callSite.js';

type Listener = (...args: never[]) => unknown;

const FIRST_SWEEP_AT = 1000;

/** Remembers where the handlers and listeners of one emitter were registered. The functions stay the app's own. */
export class Registrations {
  private readonly sites = {
    invoke: new Map<string, CallSite>(),
    send: new Map<string, WeakMap<Listener, CallSite>>(),
  };
  private sweepAt = FIRST_SWEEP_AT;

  constructor(private readonly ipc: IpcMain) {
    // `once` and `prependOnceListener` go through these.
    for (const method of ['on', 'addListener', 'prependListener'] as const) {
      const add = ipc[method] as (this: unknown, channel: string, listener: Listener) => IpcMain;
      const note = (channel: string, listener: Listener): void => this.noteListener(channel, listener, addAndNote);
      function addAndNote(this: unknown, channel: string, listener: Listener): IpcMain {
        const emitter = add.call(this, channel, listener);
        note(channel, listener);
        return emitter;
      }
      Object.defineProperty(ipc, method, { value: addAndNote, writable: true, configurable: true });
    }
  }

  /** Of the handler, or of the first listener that came after the harness. */
  siteOf(type: CallType, channel: string): CallSite | undefined {
    if (type === 'invoke') return handlerOf(this.ipc, channel) && this.sites.invoke.get(channel);
    return this.listenerSites(channel).find(Boolean) ?? catchAllOf(this.ipc)?.siteOf(channel);
  }

  /** Of each listener, unless it came before the harness. */
  listenerSites(channel: string): (CallSite | undefined)[] {
    const sites = this.sites.send.get(channel);
    return (this.ipc.rawListeners(channel) as Listener[]).map((listener) => sites?.get(listener));
  }

  noteHandler(channel: string, callee: Listener): void {
    this.sweep();
    this.sites.invoke.set(channel, callSiteOf(registry.wrapper ?? callee));
  }

  private noteListener(channel: string, listener: Listener, callee: Listener): void {
    this.sweep();
    const sites = this.sites.send.get(channel) ?? new WeakMap();
    this.sites.send.set(channel, sites.set(listener, callSiteOf(registry.wrapper ?? callee)));
  }

  /** Some apps listen on a new name for each request. */
  private sweep(): void {
    const { invoke, send } = this.sites;
    if (invoke.size + send.size < this.sweepAt) return;
    for (const channel of invoke.keys()) if (!handlerOf(this.ipc, channel)) invoke.delete(channel);
    for (const channel of send.keys()) if (this.ipc.listenerCount(channel) === 0) send.delete(channel);
    this.sweepAt = Math.max(FIRST_SWEEP_AT, 2 * (invoke.size + send.size));
  }
}
