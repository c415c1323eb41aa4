import { advice, mention, option, TIMEOUT, WAIT, type Advice } from '../../../shared/advice.js';
import { conflict, failed, notReady, type Failure } from '../../../shared/failure.js';
import { clip, isJsonObject } from '../../../shared/values/json.js';
import { HOOKS, refusalFor } from '../degradation.js';

const reloadOf = (id: number): Advice => mention('POST /control/reload', { window: id });

export const navigated = (id: number): Failure =>
  conflict(
    'navigated',
    `Window ${id} reloaded or navigated before it answered.`,
    advice`Check ${mention('GET /dev/state-full')} for whether the work took effect, and repeat the request if it did not.`,
  );

export const closed = (id: number): Failure =>
  notReady(
    'no-window',
    `Window ${id} was closed before it answered.`,
    advice`See the windows that are left at ${mention('GET /dev/windows')}, and choose one with ${option('window', 'ID')}.`,
  );

export const rendererGone = (id: number, how: string): Failure =>
  notReady(
    'renderer-gone',
    `The renderer of window ${id} is gone (${how}).`,
    advice`Revive it with ${reloadOf(id)}. ${mention('GET /dev/logs', { level: 'error' })} shows what came before.`,
  );

export const preloadFailed = (id: number, error: string, at: string): Failure =>
  notReady(
    'preload-error',
    `The preload of window ${id} failed, so the page has no bridge: ${error} (${at})`,
    advice`Fix the preload script (a sandboxed one must be bundled into one CommonJS file), then ${reloadOf(id)}. A channel can be called without it, with ${option('via', 'ipcRenderer')}.`,
    { data: { at } },
  );

export const loadFailed = (id: number, error: string): Failure =>
  notReady(
    'load-failed',
    `Window ${id} could not load its page: ${error}`,
    advice`Start the dev server or build the page, then ${reloadOf(id)}. Under run, ${mention('POST /control/restart')} starts the whole command again.`,
  );

export const noBridge = (id: number, missing: string): Failure =>
  notReady(
    'no-bridge',
    `The page in window ${id} has no window.${missing}.`,
    advice`Leave out ${option('via')} to go through ipcRenderer. To use the page's own global, name it with --bridge or startTestingServer({ bridge }). ${mention('GET /bridge')} lists what the page has.`,
  );

export const needsReload = (id: number): Failure =>
  refusalFor(HOOKS.preload) ??
  notReady(
    'needs-reload',
    `The page in window ${id} loaded before the harness, which therefore cannot reach its ipcRenderer.`,
    advice`Reload it with ${reloadOf(id)}. To avoid this, call startTestingServer before the first window opens.`,
  );

export const noScripts = (id: number): Failure =>
  notReady(
    'no-bridge',
    `The page in window ${id} runs no scripts: it is sandboxed, or has JavaScript turned off.`,
    advice`Choose another id from ${mention('GET /dev/windows')}.`,
  );

/** For what the runtime has answered in place of text. With no runtime, the document was replaced after it was found ready. */
export function noAnswer(id: number, answer: unknown): Failure {
  if (!isJsonObject(answer)) return navigated(id);
  return failed(
    'page-broken',
    `The harness's own script threw in window ${id}: ${clip(String(answer.broken), 200)}. The page has replaced a built-in that it needs.`,
    'Find what replaces it. The /ui routes do not depend on the built-ins of the page.',
    { mayHaveRun: true },
  );
}

export const stillLoading = (id: number, ms: number): Failure =>
  notReady(
    'timeout',
    `The page in window ${id} was still loading after ${ms} ms.`,
    advice`Wait for it with ${WAIT}. If it never finishes, see ${mention('GET /dev/logs')}, then ${reloadOf(id)}.`,
  );

export const pageBusy = (id: number, ms: number): Failure =>
  failed(
    'timeout',
    `The page in window ${id} did not answer within ${ms} ms. It is busy: in a long loop, behind an alert() or paused in a debugger.`,
    advice`Allow more time with ${TIMEOUT}, or revive the page with ${reloadOf(id)}.`,
    { busyWindow: id },
  );
