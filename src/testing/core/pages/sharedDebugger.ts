import type { Debugger } from 'electron';
import { HOOKS, requireHooks, tryHook } from '../degradation.js';

export interface DebuggerGuest {
  /** Returns true for a protocol event that is the guest's own. The app does not see those. */
  takes(method: string, params: { sessionId?: string }, sessionId: string): boolean;
  disconnected(): void;
}

export interface SharedDebugger {
  connect(): void;
  /** Ends the connection, unless the app is using it. */
  disconnect(): void;
  sendCommand: Debugger['sendCommand'];
}

/**
 * Lets the harness use a page's debugger while the app sees it as free. Electron allows one `attach()` for each page,
 * so both share the connection, and the harness keeps to a session of its own within it.
 *
 * The other way to an independent session, a hidden page's debugger, shows up in `getAllWebContents()` and makes
 * Playwright's `_electron.launch` hang.
 */
export function shareDebugger(target: Debugger, guest: DebuggerGuest): SharedDebugger {
  const attach = target.attach.bind(target);
  const detach = target.detach.bind(target);
  const isConnected = target.isAttached.bind(target);
  const sendCommand = target.sendCommand.bind(target);
  const emit = target.emit.bind(target) as (name: string | symbol, ...args: unknown[]) => boolean;
  let appIsAttached = isConnected();

  tryHook(HOOKS.debugger, () => {
    target.isAttached = () => appIsAttached;
    target.attach = (...version) => {
      // A second attach is left to throw Electron's own error.
      if (appIsAttached || !isConnected()) attach(...version);
      appIsAttached = true;
    };
    target.detach = () => {
      if (appIsAttached) detach();
    };
    target.sendCommand = (...command) =>
      appIsAttached ? sendCommand(...command) : Promise.reject(new Error('No target available'));
    target.emit = (name: string | symbol, ...args: unknown[]) => {
      if (name === 'message' && guest.takes(...(args.slice(1) as Parameters<DebuggerGuest['takes']>))) return false;
      if (name !== 'detach') return emit(name, ...args);
      const appWasAttached = appIsAttached;
      appIsAttached = false;
      guest.disconnected();
      return appWasAttached && emit(name, ...args);
    };
    // Newer versions skip `emit` for an event that has no listener.
    for (const name of ['message', 'detach']) (target as NodeJS.EventEmitter).on(name, () => {});
  });

  return {
    connect() {
      requireHooks(HOOKS.debugger);
      if (!isConnected()) attach();
    },
    disconnect() {
      if (!appIsAttached) detach();
    },
    sendCommand,
  };
}
