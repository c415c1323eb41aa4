// Electron emits one message as the page's `ipc-message`, then on the frame's, the page's and last the global emitter.
// It counts once.
import { ipcMain, type IpcMain, type IpcMainEvent, type WebContents } from 'electron';
import { logHandlerError } from '../../../main/handlers.js';
import { HOOKS, markDegraded, tryHook } from '../degradation.js';
import {
  isFromPage,
  isSyncEvent,
  listenerCount,
  uncaughtErrorOpensDialog,
  watchReturnValue,
} from '../electronInternals.js';
import { wrapEmit } from '../listeners.js';
import { OWN_CHANNEL } from '../preload/preloadProtocol.js';
import { methodOfEvent, watchCatchAll } from './catchAll.js';
import type { IpcCall } from './ipcCall.js';
import type { IpcTap } from './ipcTap.js';

/** One emitter's turn with a message. */
interface Turn {
  emitter: NodeJS.EventEmitter;
  name: string;
  event: IpcMainEvent;
  /** What the listeners get, from the event on. */
  emitted: unknown[];
  emit(): boolean;
}

export function tapSends(tap: IpcTap, ipc: IpcMain): void {
  const emit = ipc.emit.bind(ipc) as (channel: string | symbol, ...args: unknown[]) => boolean;

  ipc.emit = (channel: string | symbol, ...emitted: unknown[]) => {
    const [event, ...args] = emitted;
    if (typeof channel !== 'string' || !isFromPage(event)) return emit(channel, ...emitted);
    if (channel === OWN_CHANNEL) return ipc === event.sender.ipc && tap.hearPreload(event, args[0]);
    const isHeard = listenerCount(ipc, channel) > 0;
    const call = tap.callOf(event) ?? (isHeard ? begin(tap, channel, event, args) : undefined);
    if (!call && ipc === ipcMain) tap.miss('send', channel, event, args);
    // The app may pass an event on to another channel's listeners itself.
    if (call?.type !== 'send' || call.channel !== channel) return emit(channel, ...emitted);
    if (isHeard && call.isCatchAllOnly) call.isCatchAllOnly = false;
    return pass(tap, call, { emitter: ipc, name: channel, event, emitted, emit: () => emit(channel, ...emitted) });
  };
}

export function tapCatchAll(tap: IpcTap, contents: WebContents): void {
  watchCatchAll(contents, (catchAll) =>
    tryHook(HOOKS.sends, () =>
      wrapEmit(contents, (name, emitted, emit) => {
        const method = methodOfEvent(name);
        if (!method || !catchAll.hears(method)) return emit();
        const [event, channel, ...args] = emitted;
        if (typeof channel !== 'string' || !isFromPage(event) || tap.callOf(event)) return emit();
        const call = begin(tap, channel, event, args);
        const others = [ipcMain, contents.ipc, contents.mainFrame.ipc];
        call.isCatchAllOnly = others.every((ipc) => listenerCount(ipc, channel) === 0);
        // A caller's guess is no evidence of a channel.
        if (call.isCatchAllOnly && !call.fromHarness) catchAll.note(method, channel);
        return pass(tap, call, { emitter: contents, name: name as string, event, emitted, emit });
      }),
    ),
  );
}

function begin(tap: IpcTap, channel: string, event: IpcMainEvent, args: unknown[]): IpcCall {
  const call = tap.begin('send', channel, event, args, isSyncEvent(event));
  if (event.ports?.length) tap.emit('portsPassed', event.ports, channel, call.window);
  if (!call.isSync) return call;
  call.awaitsAnswer = watchReturnValue(event, (value) => tap.answer(call, value));
  if (!call.awaitsAnswer) markDegraded(HOOKS.syncResults, 'the event has no _replyChannel');
  return call;
}

function pass(tap: IpcTap, call: IpcCall, turn: Turn): boolean {
  if (!call.interception) return deliver(tap, call, turn);
  const { hold, replace } = call.interception;
  const proceed = (): void => {
    if (!replace) deliver(tap, call, turn);
    else if (turn.emitter === ipcMain) answerInstead(tap, call, turn.event, replace);
  };
  if (hold) hold(proceed);
  else proceed();
  return true;
}

function deliver(tap: IpcTap, call: IpcCall, turn: Turn): boolean {
  try {
    const heard = call.within ? call.within(() => emitAndFollow(tap, call, turn)) : turn.emit();
    if (call.awaitsAnswer || call.answer) return heard;
    if (call.scope) call.result = turn.event.returnValue;
    if (turn.emitter === ipcMain) tap.end(call);
    return heard;
  } catch (error) {
    tap.fail(call, 'threw', error);
    tap.end(call);
    // The caller gets this error in the reply. Thrown on, it would be reported again as an error box.
    if (!call.within || !uncaughtErrorOpensDialog()) throw error;
    logHandlerError(call.channel, error);
    if (!call.fromHarness) tap.emit('contained', call);
    return true;
  }
}

/** `emit` throws away what an async listener returns, which is the only way to know when it has finished. */
function emitAndFollow(tap: IpcTap, { scope }: IpcCall, { emitter, name, emitted, emit }: Turn): boolean {
  if (!scope?.isFollowed) return emit();
  const listeners = emitter.rawListeners(name);
  for (const listener of listeners) tap.emit('listenerReturned', scope, Reflect.apply(listener, emitter, emitted));
  return listeners.length > 0;
}

function answerInstead(tap: IpcTap, call: IpcCall, event: IpcMainEvent, replace: () => unknown): void {
  try {
    call.result = replace();
  } catch (error) {
    tap.fail(call, 'threw', error);
  }
  const { within = (work: () => void) => work() } = call;
  const reply = tap.replies.replyTo(call);
  // A page that has used `sendSync` stands still until it has this.
  if (!reply) event.returnValue = call.result;
  else if (!event.sender.isDestroyed()) within(() => event.reply(...reply));
  tap.end(call);
}
