// Runs inside the app's pages. The build bundles it to a string, so no bundler of the user's can rewrite it.
// It holds nothing that the page's own scripts could not do already. It shares their globals, and a page may well have
// a `Map`, `Set` or `File` of its own, so this and what it imports avoid those names.
import { messageOf } from '../../../ipc/envelope.js';
import { exposedFunctions, type ExposedFunction } from './exposed.page.js';

import { loops } from '../../features/execute/loopGuard.js';
import { outcomeOf } from '../../../shared/values/outcome.js';
import { previews } from '../../../shared/values/preview.js';
import { stringify } from '../../../shared/values/stringify.js';
import { exchange } from '../../features/calls/runtime.page.js';
import { announce, bridgeNamed, perform } from '../../features/calls/perform.page.js';
import { RUNTIME_KEY, type Exposure, type FunctionCall, type PageRuntime } from './runtimeProtocol.js';
import { reportUncaught } from '../preload/uncaught.page.js';

function hasBridge(name: string): boolean {
  const { invoke, send } = bridgeNamed(name);
  return typeof invoke === 'function' || typeof send === 'function';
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

  exchange,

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
    if (!found?.call) return stringify({ kind: 'missing' });
    announce(call.requestId);
    return `{"path":${stringify(found.path)},${(await perform(call, found.call)).slice(1)}`;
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
  loops,
  disarmLoops: loops.disarm,
  previews,
  outcomeOf,
};

// A throw would be an error in the page's log, and reach the main process as no answer at all.
for (const name of ['exchange', 'functions', 'callFunction'] as const) {
  const method = runtime[name];
  runtime[name] = (async (request: string) => {
    try {
      return await method(request);
    } catch (error) {
      return { broken: messageOf(error) };
    }
  }) as never;
}

reportUncaught(window);
Object.defineProperty(window, Symbol.for(RUNTIME_KEY), { value: runtime, configurable: true });
