// The page's end of `CallQueue`.
import { stringify } from '../../../shared/values/json.js';
import { bridgeNamed, exposedFunctions } from '../../core/pages/exposed.page.js';
import { extendRuntime, reportingThrows } from '../../core/pages/runtime.page.js';
import { announce, announceQuietly, hasSent } from '../../core/preload/announce.page.js';
import { TURN_HOPS } from '../../core/preload/preloadProtocol.js';
import { perform } from './perform.page.js';
import { MAX_EXCHANGE_LENGTH, type Exchange, type PageCall } from './protocol.js';

interface Batch {
  /** Its calls that have no outcome yet. */
  left: number;
  /** If it is in order: those that wait for an earlier one. */
  queue: PageCall[];
}

/** A page may have a `Promise` of its own, which Electron would not wait for. */
const NativePromise = (async () => {})().constructor as PromiseConstructor;

/** A line for each outcome that the main process has not had yet: the call's id, a space, and the JSON. */
const finished: string[] = [];
const batches: Record<number, Batch> = {};
const running: Record<number, PageCall> = {};
const ready: PageCall[] = [];
/** Calls of this batch may still be on their way here, in a later exchange. */
let deferredBatch: number | undefined;
let isStarting = false;
let isDue = false;
let waiter: ((lines: string) => void) | undefined;

/** Resolves to a line for each outcome there is, or to none when the next exchange comes. */
function exchange(request: string): Promise<string> {
  const { calls, skip, hurry } = JSON.parse(request) as Exchange;
  waiter?.('');
  // A script that was stopped has left this set.
  isStarting = false;
  const lines = new NativePromise<string>((resolve) => (waiter = resolve));
  for (const id of skip) finish(id, '{"kind":"expired"}');
  isDue ||= hurry;
  calls.forEach(admit);
  void startReady();
  if (isDue) flush();
  return lines;
}

function admit(call: PageCall): void {
  if (call.inOrder && call.batch === deferredBatch) {
    isDue = true;
    return defer(call);
  }
  const batch = call.batch === undefined ? undefined : (batches[call.batch] ??= { left: 0, queue: [] });
  if (batch) batch.left++;
  if (batch && call.inOrder && batch.left > 1) batch.queue.push(call);
  else ready.push(call);
}

/** One at a time, or a call's request id would land on what the bridge has yet to do for the one before. */
async function startReady(): Promise<void> {
  if (isStarting) return;
  isStarting = true;
  for (let call; (call = ready.shift());) {
    if (!announceQuietly(call.requestId)) {
      for (let hop = 0; hop <= TURN_HOPS; hop++) await undefined;
      if (!announceQuietly(call.requestId)) announce(call.requestId);
    }
    if (call.isFollowed) announce(call.requestId);
    running[call.id] = call;
    void run(call);
  }
  isStarting = false;
}

async function run(call: PageCall): Promise<void> {
  const outcome = await outcomeOf(call);
  // A bridge may keep a message for later. Only the main process sees when it comes.
  if (call.inOrder && call.type === 'send' && !hasSent(call.requestId)) deferThoseAfter(call);
  finish(call.id, outcome);
}

/** The main process takes them one by one, so that none gets ahead of this call. */
function deferThoseAfter({ batch: id = -1, inOrder }: PageCall): void {
  const batch = batches[id];
  if (!batch || !inOrder) return;
  deferredBatch = id;
  batch.left -= batch.queue.length;
  batch.queue.splice(0).forEach(defer);
}

const defer = ({ id }: PageCall): void => void finished.push(`${id} {"kind":"deferred"}`);

async function outcomeOf(call: PageCall): Promise<string> {
  const target = bridgeNamed(call.bridge);
  const method = target[call.type];
  if (typeof method === 'function')
    return perform(call, (args) => Reflect.apply(method, target, [call.channel, ...args]));
  // The main process takes this call another way.
  deferThoseAfter(call);
  return stringify({ kind: 'missing', otherBridge: otherBridge(call.type) });
}

function finish(id: number, outcome: string): void {
  const call = running[id];
  if (!call) return;
  delete running[id];
  finished.push(`${id} ${outcome}`);

  const batch = batches[call.batch ?? -1];
  if (batch && --batch.left > 0) {
    ready.push(...batch.queue.splice(0, 1));
    return void startReady();
  }
  delete batches[call.batch ?? -1];
  isDue = true;
  flush();
}

function flush(): void {
  if (!waiter) return;
  let [count, length] = [0, 0];
  while (count < finished.length && length < MAX_EXCHANGE_LENGTH) length += (finished[count++] as string).length;
  if (count > 0) waiter(finished.splice(0, count).join('\n'));
  if (count > 0) waiter = undefined;
  isDue = finished.length > 0;
}

let exposedAtFirstCall: string[] | undefined;

function otherBridge(method: string): string | undefined {
  exposedAtFirstCall ??= exposedFunctions([]).map(({ path }) => path);
  return exposedAtFirstCall.find((path) => path.endsWith(`.${method}`))?.slice(0, -method.length - 1);
}

extendRuntime({ exchange: reportingThrows(exchange) });
