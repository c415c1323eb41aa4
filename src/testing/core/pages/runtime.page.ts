// Runs inside the app's pages, together with each feature's `runtime.page.ts`. It holds nothing that the page's own
// scripts could not do already. It shares their globals, and a page may well have a `Map`, `Set` or `File` of its own, so
// this and what it imports avoid those names.
import { messageOf } from '../../../ipc/envelope.js';
import { reportUncaught } from '../preload/uncaught.page.js';
import { hasBridge } from './exposed.page.js';
import { RUNTIME_KEY, type Probe } from './runtimeProtocol.js';

const runtime = {
  probe: (bridge: string): Probe => ({
    parsing: document.readyState === 'loading',
    isErrorPage: location.protocol === 'chrome-error:',
    hasBridge: hasBridge(bridge),
  }),
};

/** Adds methods that `runtimeScript` can call. */
export const extendRuntime = (methods: object): void => void Object.assign(runtime, methods);

/** A throw would be an error in the page's log, and reach the main process as no answer at all. */
export const reportingThrows =
  (method: (request: string) => Promise<string> | string) =>
  async (request: string): Promise<unknown> => {
    try {
      return await method(request);
    } catch (error) {
      return { broken: messageOf(error) };
    }
  };

reportUncaught(window);
Object.defineProperty(window, Symbol.for(RUNTIME_KEY), { value: runtime, configurable: true });
