// A world of a page hears only of its own errors. This passes them on to the harness's preload, which knows the request.
import { briefly, placeOf } from '../../../shared/values/briefly.js';
import { stringify } from '../../../shared/values/json.js';
import { THREW_EVENT, type Uncaught } from './preloadProtocol.js';

function uncaughtIn(event: ErrorEvent | PromiseRejectionEvent): Uncaught {
  if ('reason' in event) return { message: briefly(event.reason), at: placeOf(event.reason), isRejection: true };
  const at = event.filename ? `${event.filename}:${event.lineno}` : undefined;
  return { message: event.error == null ? event.message : briefly(event.error), at };
}

function report(event: Event): void {
  // An image that fails to load has an `error` event too.
  if (!event.isTrusted || !('reason' in event || 'lineno' in event)) return;
  try {
    window.dispatchEvent(new window.CustomEvent(THREW_EVENT, { detail: stringify(uncaughtIn(event as ErrorEvent)) }));
  } catch {
    // The page has replaced a built-in. Its log must not gain an error of the harness's.
  }
}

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

function watchLoadedFrame({ target }: Event): void {
  if (target && 'contentWindow' in target) reportUncaught(window);
}
