// Runs inside the app's pages. The build bundles it to a string, so no bundler of the user's can rewrite it.
// It holds nothing that the page's own scripts could not do already. It shares their globals, and a page may well have
// a `Map`, `Set` or `File` of its own, so this and what it imports avoid those names.
import { messageOf } from '../../ipc/envelope.js';
import { decode } from '../values/decode.js';
import { outcomeOf } from '../values/outcome.js';
import { RUNTIME_KEY, type PageCall, type PageRuntime } from './runtimeProtocol.js';

type BridgeObject = Partial<Record<PageCall['type'], (channel: string, ...args: unknown[]) => unknown>>;

/** The name may be a path, such as `electron.ipcRenderer`. */
const bridgeNamed = (name: string): BridgeObject =>
  name.split('.').reduce<object>((owner, key) => Object(Reflect.get(owner, key)), window);

function hasBridge(name: string): boolean {
  const { invoke, send } = bridgeNamed(name);
  return typeof invoke === 'function' || typeof send === 'function';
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

  async call(pageCall) {
    const { bridge, type, channel, args, notAfter } = JSON.parse(pageCall) as PageCall;
    if (isPast(notAfter)) return '{"kind":"expired"}';
    const target = bridgeNamed(bridge);
    if (typeof target[type] !== 'function') return '{"kind":"no-bridge"}';
    const turn = watchTurn();
    try {
      return outcomeOf('value', await target[type](channel, ...args.map((arg) => decode(arg))));
    } catch (error) {
      return outcomeOf('threw', error, !turn.hasPassed);
    }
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
  spend: (ticket) => ticket in tickets && delete tickets[ticket],
  outcomeOf,
};

Object.defineProperty(window, Symbol.for(RUNTIME_KEY), { value: runtime, configurable: true });
