// Runs inside the app's pages. The build bundles it to a string, so no bundler of the user's can rewrite it.
// It holds nothing that the page's own scripts could not do already.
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
  return Date.now() > time && new File([], '').lastModified > time;
}

async function pageState(): Promise<unknown> {
  try {
    return await window.__devHarnessState?.();
  } catch (error) {
    return error instanceof Error ? error : new Error(messageOf(error));
  }
}

const tickets = new Set<string>();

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
    try {
      return outcomeOf('value', await target[type](channel, ...args.map((arg) => decode(arg))));
    } catch (error) {
      return outcomeOf('threw', error);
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

  grant: (ticket) => void tickets.add(ticket),
  spend: (ticket) => tickets.delete(ticket),
  outcomeOf,
};

Object.defineProperty(window, Symbol.for(RUNTIME_KEY), { value: runtime, configurable: true });
