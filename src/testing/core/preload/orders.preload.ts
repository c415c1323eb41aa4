// Takes the main process's orders. A listener hears them, which is public API, and all that a native `ipcRenderer` calls.
import { ipcRenderer, type IpcRendererEvent } from 'electron';
import { tell, wrapIpcRenderer } from './ipcRenderer.preload.js';
import { CALL_ORDER, PUSH_ORDER, SEALED_ORDER } from './preloadProtocol.js';
import type { DirectCall, DirectOutcome, TracedPush } from './preloadProtocol.js';
import { beginTurn } from './requestIds.preload.js';

const { apply } = Reflect;
const { parse } = JSON;
const { now } = Date;
const { slice } = String.prototype;
const { invoke, send, sendSync, on, prependListener, removeListener, listenerCount, getMaxListeners, setMaxListeners } =
  ipcRenderer;

/** A bridge may let the page call `emit`, but the page cannot supply this sender. */
const isFromMain = (event: unknown): boolean => (event as IpcRendererEvent | undefined)?.sender === ipcRenderer;

async function outcomeOf(
  { requestId, type, channel, isSync, notAfter }: DirectCall,
  args: unknown[],
): Promise<DirectOutcome> {
  if (now() > notAfter) return { kind: 'expired' };
  beginTurn(requestId);
  const method = type === 'invoke' ? invoke : isSync ? sendSync : send;
  try {
    return { kind: 'value', value: await apply(method, ipcRenderer, [channel, ...args]) };
  } catch (error) {
    return { kind: 'threw', value: error };
  }
}

async function makeCall(call: DirectCall, args: unknown[]): Promise<void> {
  tell({ kind: 'reply', id: call.id, outcome: await outcomeOf(call, args) });
}

let forgetPush: (() => void) | undefined;

/** Goes ahead of the app's listeners, for that one push. `prependOnceListener` would use the page's `bind`. */
function tracePush({ requestId, next }: TracedPush): void {
  forgetPush?.();
  const forget = (forgetPush = (): void => {
    forgetPush = undefined;
    apply(removeListener, ipcRenderer, [next, begin]);
  });
  function begin(): void {
    forget();
    beginTurn(requestId);
  }
  const limit = apply(getMaxListeners, ipcRenderer, []);
  const isAtLimit = limit > 0 && apply(listenerCount, ipcRenderer, [next]) >= limit;
  if (isAtLimit) apply(setMaxListeners, ipcRenderer, [0]);
  apply(prependListener, ipcRenderer, [next, begin]);
  if (isAtLimit) apply(setMaxListeners, ipcRenderer, [limit]);
}

function hearCall(event: unknown, call: DirectCall, args: unknown[]): void {
  if (isFromMain(event)) void makeCall(call, args);
}

function hearPush(event: unknown, push: TracedPush): void {
  if (isFromMain(event)) tracePush(push);
}

export function takeOrders(): void {
  if (apply(listenerCount, ipcRenderer, [CALL_ORDER]) === 0) apply(on, ipcRenderer, [CALL_ORDER, hearCall]);
  if (apply(listenerCount, ipcRenderer, [PUSH_ORDER]) === 0) apply(on, ipcRenderer, [PUSH_ORDER, hearPush]);
}

/** The app neither sees those listeners nor removes them. */
export function hideListeners(): void {
  wrapIpcRenderer(['eventNames'], (_args, proceed) =>
    (proceed() as unknown[]).filter((name) => name !== CALL_ORDER && name !== PUSH_ORDER),
  );
  wrapIpcRenderer(['removeAllListeners'], (_args, proceed) => {
    const result = proceed();
    takeOrders();
    return result;
  });
}

/**
 * Without isolation, an `emit` that is written in JavaScript passes the event, and so `ipcRenderer`, through built-ins
 * that the page can replace. Where Electron calls that `emit`, orders are taken before it.
 */
export function guardOrders(): void {
  let sealed: DirectCall | undefined;
  wrapIpcRenderer(['emit'], (message, proceed) => {
    const name = message[0];
    if (typeof name !== 'string' || !isFromMain(message[1])) return proceed();
    if (name === PUSH_ORDER) tracePush(message[2] as TracedPush);
    else if (name === CALL_ORDER) void (sealed && makeCall(sealed, message[3] as unknown[]));
    else if (apply(slice, name, [0, SEALED_ORDER.length]) !== SEALED_ORDER) return proceed();
    else sealed = parse(apply(slice, name, [SEALED_ORDER.length])) as DirectCall;
    if (name === CALL_ORDER) sealed = undefined;
    return true;
  });
}
