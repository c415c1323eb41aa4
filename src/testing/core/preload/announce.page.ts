// From a page's own world to the harness's preload.
import { CALL_EVENT, SENT_EVENT, WORK_EVENT } from './preloadProtocol.js';

/** Tells the harness's preload whose work the rest of this task is. */
export const announce = (requestId: string): boolean =>
  window.dispatchEvent(new window.CustomEvent(WORK_EVENT, { detail: requestId }));

/** The answer is no as well while the page is paused in a debugger, where scripts run but no event is heard. */
const askPreload = (type: string, requestId: string): boolean =>
  !window.dispatchEvent(new window.CustomEvent(type, { detail: requestId, cancelable: true }));

/** As `announce` at less cost, for one call of a channel. False if other work has the request id. */
export const announceQuietly = (requestId: string): boolean => askPreload(CALL_EVENT, requestId);

export const hasSent = (requestId: string): boolean => askPreload(SENT_EVENT, requestId);
