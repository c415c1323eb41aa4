// Runs inside the app's pages. The build bundles it to a string, so no bundler of the user's can rewrite it.
// It holds nothing that the page's own scripts could not do already. It shares their globals, and a page may well have
// a `Map`, `Set` or `File` of its own, so this and what it imports avoid those names.
import { messageOf } from '../../ipc/envelope.js';
import { exposedFunctions, type ExposedFunction } from '../bridge/exposed.page.js';
import { MARK_EVENT } from '../preload/preloadProtocol.js';
import { decode } from '../values/decode.js';
import { outcomeOf } from '../values/outcome.js';
import { snapshots } from '../values/snapshot.js';
import { stringify } from '../values/stringify.js';
import {
  RUNTIME_KEY,
  type Call,
  type Exposure,
  type FunctionCall,
  type PageCall,
  type PageRuntime,
} from './runtimeProtocol.js';

type BridgeObject = Partial<Record<PageCall['type'], (channel: string, ...args: unknown[]) => unknown>>;

/** The name may be a path, such as `electron.ipcRenderer`. */
const bridgeNamed = (name: string): BridgeObject =>
  name.split('.').reduce<object>((owner, key) => Object(Reflect.get(owner, key)), window);

function hasBridge(name: string): boolean {
  const { invoke, send } = bridgeNamed(name);
  return typeof invoke === 'function' || typeof send === 'function';
}

let exposedAtFirstCall: string[] | undefined;

function otherBridge(method: string): string | undefined {
  exposedAtFirstCall ??= exposedFunctions([]).map(({ path }) => path);
  return exposedAtFirstCall.find((path) => path.endsWith(`.${method}`))?.slice(0, -method.length - 1);
}

function isPast(time: number): boolean {
  // A page with fake timers has its own `Date`. A new File's time stamp is the real clock.
  return Date.now() > time && new window.File([], '').lastModified > time;
}

/** Enough for a rejection to cross the context bridge. */
const PROMISE_HOPS = 20;

/** Tells a bridge that refuses outright from one that failed after waiting, which may have sent the call. */
function watchTurn(): { hasPassed: boolean } {
  const turn = { hasPassed: false };
  void (async () => {
    for (let hop = 0; hop < PROMISE_HOPS; hop++) await undefined;
    turn.hasPassed = true;
  })();
  return turn;
}

async function perform({ args, mark, notAfter }: Call, start: (args: unknown[]) => unknown): Promise<string> {
  if (isPast(notAfter)) return '{"kind":"expired"}';

  const turn = watchTurn();
  announce(mark);
  try {
    return outcomeOf('value', await start(args.map((arg) => decode(arg))));
  } catch (error) {
    return outcomeOf('threw', error, !turn.hasPassed);
  }
}

/** Tells the harness's preload whose work the rest of this task is. */
function announce(mark: string): boolean {
  return window.dispatchEvent(new window.CustomEvent(MARK_EVENT, { detail: mark }));
}

async function pageState(): Promise<unknown> {
  try {
    return await window.__devHarnessState?.();
  } catch (error) {
    return error instanceof Error ? error : new Error(messageOf(error));
  }
}

const tickets: Record<string, true> = {};

const runtime: PageRuntime = {
  probe: (bridge) => ({
    parsing: document.readyState === 'loading',
    isErrorPage: location.protocol === 'chrome-error:',
    hasBridge: hasBridge(bridge),
  }),

  async call(request) {
    const call = JSON.parse(request) as PageCall;
    const target = bridgeNamed(call.bridge);
    const method = target[call.type];
    if (typeof method !== 'function') return stringify({ kind: 'missing', otherBridge: otherBridge(call.type) });
    return perform(call, (args) => Reflect.apply(method, target, [call.channel, ...args]));
  },

  functions(request) {
    const { globals } = JSON.parse(request) as Exposure;
    return stringify(exposedFunctions(globals).map(({ path, call }) => ({ path, unread: call ? undefined : true })));
  },

  async callFunction(request) {
    const call = JSON.parse(request) as FunctionCall;
    const found = call.paths.reduce<ExposedFunction | undefined>(
      (first, path) => first ?? exposedFunctions(call.globals, path)[0],
      undefined,
    );
    return found?.call ? perform(call, found.call) : stringify({ kind: 'missing' });
  },

  async state(bridge) {
    return outcomeOf('value', {
      url: location.href,
      title: document.title,
      readyState: document.readyState,
      visibility: document.visibilityState,
      viewport: { width: innerWidth, height: innerHeight, scale: devicePixelRatio },
      bridge: hasBridge(bridge) ? bridge : null,
      page: (await pageState()) ?? null,
    });
  },

  grant: (ticket) => void (tickets[ticket] = true),
  spend: (ticket) => ticket in tickets && delete tickets[ticket] && announce(ticket),
  snapshots,
  outcomeOf,
};

Object.defineProperty(window, Symbol.for(RUNTIME_KEY), { value: runtime, configurable: true });
