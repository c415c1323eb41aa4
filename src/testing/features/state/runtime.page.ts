import { messageOf } from '../../../ipc/envelope.js';
import { outcomeOf } from '../../../shared/values/outcome.js';
import { hasBridge } from '../../core/pages/exposed.page.js';
import { extendRuntime } from '../../core/pages/runtime.page.js';

async function pageState(): Promise<unknown> {
  try {
    return await window.__devHarnessState?.();
  } catch (error) {
    return error instanceof Error ? error : new Error(messageOf(error));
  }
}

extendRuntime({
  state: async (bridge: string) =>
    outcomeOf('value', {
      url: location.href,
      title: document.title,
      readyState: document.readyState,
      visibility: document.visibilityState,
      viewport: { width: innerWidth, height: innerHeight, scale: devicePixelRatio },
      bridge: hasBridge(bridge) ? bridge : null,
      page: (await pageState()) ?? null,
    }),
});
