// A world of a page hears only of its own errors. This passes them on to the harness's preload, which knows the request.
import { asOwnListener } from '../../../shared/ownListener.js';
import { ANONYMOUS, SANDBOXED_PRELOAD } from '../../../shared/scriptNames.js';
import { briefly, placeOf } from '../../../shared/values/briefly.js';
import { stringify } from '../../../shared/values/json.js';
import { THREW_EVENT, type Uncaught } from './preloadProtocol.js';

let isPreloadsWorld = false;

function uncaughtIn(event: ErrorEvent | PromiseRejectionEvent): Uncaught {
  if ('reason' in event) return { message: briefly(event.reason), at: named(placeOf(event.reason)), isRejection: true };
  const { filename, lineno, colno, error } = event;
  // Chromium may hide the place, and then says line 0.
  const thrownAt =
    filename || (isPreloadsWorld && lineno > 0) ? `${filename || ANONYMOUS}:${lineno}:${colno}` : undefined;
  const at = filename.includes('node_modules') ? (placeOf(error) ?? thrownAt) : thrownAt;
  return { message: error == null ? event.message : briefly(error), at: named(at) };
}

const named = (at?: string): string | undefined => (isPreloadsWorld ? at?.replace(ANONYMOUS, SANDBOXED_PRELOAD) : at);

function report(event: Event): void {
  // An image that fails to load has an `error` event too.
  if (!event.isTrusted || !('reason' in event || 'lineno' in event)) return;
  try {
    window.dispatchEvent(new window.CustomEvent(THREW_EVENT, { detail: stringify(uncaughtIn(event as ErrorEvent)) }));
  } catch {
    // The page has replaced a built-in. Its log must not gain an error of the harness's.
  }
}

for (const listener of [report, watchLoadedFrame]) asOwnListener(listener);

/** For this window and its frames of the same origin. */
export function reportUncaught(view: Window): void {
  try {
    view.addEventListener('error', report, true);
    view.addEventListener('unhandledrejection', report, true);
    view.document.addEventListener('load', watchLoadedFrame, true);
    for (let index = 0; view[index]; index++) reportUncaught(view[index] as Window);
  } catch {
    // A frame of another origin.
  }
}

export function reportUncaughtInPreload(): void {
  isPreloadsWorld = true;
  reportUncaught(window);
}

function watchLoadedFrame({ target }: Event): void {
  if (target && 'contentWindow' in target) reportUncaught(window);
}
