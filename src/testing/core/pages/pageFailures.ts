import { Failure } from '../../../shared/failure.js';
import { clip, isJsonObject } from '../../../shared/values/json.js';
import { HOOKS, refusalFor } from '../degradation.js';

const reloadUrl = (id: number): string => `POST /control/reload?window=${id}`;

export const navigated = (id: number): Failure =>
  new Failure({
    code: 'CONFLICT',
    reason: 'navigated',
    detail: `Window ${id} reloaded or navigated before it answered.`,
    recovery: 'Check GET /dev/state-full for whether the work took effect, and repeat the request if it did not.',
  });

export const closed = (id: number): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'no-window',
    detail: `Window ${id} was closed before it answered.`,
    recovery: 'See the windows that are left at GET /dev/windows, and choose one with ?window=ID.',
  });

export const rendererGone = (id: number, how: string): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'renderer-gone',
    detail: `The renderer of window ${id} is gone (${how}).`,
    recovery: `Revive it with ${reloadUrl(id)}. GET /dev/logs?level=error shows what came before.`,
  });

export const preloadFailed = (id: number, error: string): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'preload-error',
    detail: `The preload of window ${id} failed, so the page has no bridge: ${error}`,
    recovery: `Fix the preload script (a sandboxed one must be bundled into one CommonJS file), then ${reloadUrl(id)}. A channel can be called without it, with ?via=ipcRenderer.`,
  });

export const loadFailed = (id: number, error: string): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'load-failed',
    detail: `Window ${id} could not load its page: ${error}`,
    recovery: `Start the dev server or build the page, then ${reloadUrl(id)}.`,
  });

export const noBridge = (id: number, missing: string): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'no-bridge',
    detail: `The page in window ${id} has no window.${missing}.`,
    recovery:
      "Leave out ?via to go through ipcRenderer. To use the page's own global, name it with --bridge or startTestingServer({ bridge }). GET /bridge lists what the page has.",
  });

export const needsReload = (id: number): Failure =>
  refusalFor(HOOKS.preload) ??
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'needs-reload',
    detail: `The page in window ${id} loaded before the harness, which therefore cannot reach its ipcRenderer.`,
    recovery: `Reload it with ${reloadUrl(id)}. To avoid this, call startTestingServer before the first window opens.`,
  });

export const noScripts = (id: number): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'no-bridge',
    detail: `The page in window ${id} runs no scripts: it is sandboxed, or has JavaScript turned off.`,
    recovery: 'Choose another id from GET /dev/windows.',
  });

/** For what the runtime has answered in place of text. With no runtime, the document was replaced after it was found ready. */
export function noAnswer(id: number, answer: unknown): Failure {
  if (!isJsonObject(answer)) return navigated(id);
  return new Failure({
    code: 'RUNTIME',
    reason: 'page-broken',
    detail: `The harness's own script threw in window ${id}: ${clip(String(answer.broken), 200)}. The page has replaced a built-in that it needs.`,
    recovery: 'Find what replaces it. The /ui routes do not depend on the built-ins of the page.',
    mayHaveRun: true,
  });
}

export const stillLoading = (id: number, ms: number): Failure =>
  new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'timeout',
    detail: `The page in window ${id} was still loading after ${ms} ms.`,
    recovery: `Wait for it with GET /health?wait=30000. If it never finishes, see GET /dev/logs, then ${reloadUrl(id)}.`,
  });

export const pageBusy = (id: number, ms: number): Failure =>
  new Failure({
    code: 'RUNTIME',
    reason: 'timeout',
    detail: `The page in window ${id} did not answer within ${ms} ms. It is busy: in a long loop, behind an alert() or paused in a debugger.`,
    recovery: `Allow more time with ?timeout=MS, or revive the page with ${reloadUrl(id)}.`,
    busyWindow: id,
  });
