// Puts the tap on every emitter that a page's message is offered to.
import { ipcMain, type IpcMain, type IpcMainInvokeEvent, type Session } from 'electron';
import { registry } from '../../../main/registry.js';
import { HOOKS, isDegraded, markDegraded, tryHook } from '../degradation.js';
import { afterEachInvoke } from '../electronInternals.js';
import { forEachContents } from '../listeners.js';
import { OWN_CHANNEL } from '../preload/preloadProtocol.js';
import { handlerOf } from './invokeHandlers.js';
import { isFailureValue, type IpcCall } from './ipcCall.js';
import type { IpcTap } from './ipcTap.js';
import { tapInvokes } from './tapInvokes.js';
import { tapPushes } from './tapPushes.js';
import { tapCatchAll, tapSends } from './tapSends.js';

const watched = new WeakSet<IpcMain | Session>();

export function installTap(tap: IpcTap): void {
  let hasHeardOfInvoke = false;
  const expectToHear = ({ type }: IpcCall): void => {
    if (type !== 'invoke') return;
    tap.off('started', expectToHear);
    setImmediate(() => hasHeardOfInvoke || markDegraded(HOOKS.unhandledInvokes, 'Electron does not emit -ipc-invoke'));
  };
  tap.on('started', expectToHear);

  /** An invoke that no wrapped handler has begun either had no handler, or has gone around the wrapper. */
  const checkInvoke = (event: IpcMainInvokeEvent, channel: string, args: unknown[]): void => {
    hasHeardOfInvoke = true;
    if (tap.callOf(event) || isDegraded(HOOKS.invokes) || isDegraded(HOOKS.earlierHandlers)) return;
    const receivers = [ipcMain, event.sender.ipc];
    if (receivers.some((ipc) => handlerOf(ipc, channel)))
      markDegraded(HOOKS.invokes, 'Electron ran a handler unwrapped');
    else tap.miss('invoke', channel, event, args);
  };

  let hasHadPage = false;
  tapEmitter(tap, ipcMain);
  forEachContents((contents) => {
    // The tap on `emit` keeps the preload's messages from listeners, so this one hears them only if that is bypassed.
    contents.ipc.on(OWN_CHANNEL, (event, message) => {
      markDegraded(HOOKS.sends, 'Electron hands messages to listeners without calling emit');
      tap.hearPreload(event, message);
    });
    tapCatchAll(tap, contents);
    const { id } = contents;
    contents.once('destroyed', () => tap.replies.leave(id));
    tapEmitter(tap, contents.ipc);
    tapEmitter(tap, contents.mainFrame.ipc);
    contents.on('frame-created', (_event, { frame }) => frame && tapEmitter(tap, frame.ipc));
    if (!hasHadPage) tryHook(HOOKS.pushes, () => tapPushes(tap, contents));
    hasHadPage = true;
    if (!watched.has(contents.session)) afterEachInvoke(contents.session, checkInvoke);
    watched.add(contents.session);
  });

  registry.onCaught = (event, error) => tap.fail(tap.callOf(event), 'threw', error);
  registry.onReturned = (event, value) => isFailureValue(value) && tap.fail(tap.callOf(event), 'declined', value);
}

export function tapEmitter(tap: IpcTap, ipc: IpcMain): void {
  if (watched.has(ipc)) return;
  watched.add(ipc);
  tryHook(HOOKS.invokes, () => tapInvokes(tap, ipc));
  tryHook(HOOKS.sends, () => tapSends(tap, ipc));
  tap.emit('watching', ipc);
}
