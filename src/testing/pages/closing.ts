import type { Event } from 'electron';
import type { Page } from './page.js';

/** Shorter than the 500 ms that Chromium gives a closing page. */
const SUSPEND_AFTER_MS = 250;
const RESUME_AFTER_MS = 5000;

/**
 * Chromium waits without end for a hung page that has a debugger attached, which would keep the app from quitting.
 * So the session steps aside for a page that is slow to close.
 */
export function letClose({ contents, devtools }: Page, closeEvent: Event): void {
  if (contents.isDestroyed()) return;
  let veto: Event | undefined;
  const noteVeto = (event: Event): void => void (veto = event);
  contents.once('will-prevent-unload', noteVeto);

  setTimeout(() => {
    contents.off('will-prevent-unload', noteVeto);
    const stays = closeEvent.defaultPrevented || (veto && !veto.defaultPrevented);
    if (stays || contents.isDestroyed()) return;
    devtools.suspend();
    setTimeout(() => devtools.resume(), RESUME_AFTER_MS);
  }, SUSPEND_AFTER_MS);
}
