// Chromium takes a page with a debugger for one that is paused, and waits for it without end. So the harness's session
// steps aside from a page that hangs, and the app can close it, leave it and hear of it as it would otherwise.
import type { Event } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { asOwnListener } from '../../../shared/ownListener.js';
import type { Page } from './page.js';
import { ownerOf } from './placement.js';

/** Shorter than the 500 ms that Chromium gives a closing page. */
const SUSPEND_AFTER_MS = 250;
const RESUME_AFTER_MS = 5000;
const RECHECK_MS = 100;
/** These add up to less than the 15 s after which Chromium reports input that a page has not taken. */
const CHECK_AFTER_INPUT_MS = 5000;
const UNRESPONSIVE_AFTER_MS = 7000;

export function stepAsideWhenHung(page: Page): void {
  const { contents, devtools } = page;
  const stepAsideIfSilent = async (ms: number, isNeeded: () => boolean): Promise<void> => {
    if (page.status === 'closed' || !page.hasRenderer) return;
    const answered = page.probe().then(() => true);
    for (let wait = ms; wait === ms || isNeeded(); wait = RECHECK_MS) {
      if (await Promise.race([answered, delay(wait, false, { ref: false })])) return;
    }
    if (contents.isDestroyed()) return;
    devtools.suspend();
    await answered;
    devtools.resume();
  };

  const owner = ownerOf(contents);
  const closing = asOwnListener((event: Event): void => letClose(page, event));
  owner?.on('close', closing);
  contents.once('destroyed', () => owner?.off('close', closing));

  contents.on('did-start-loading', () => {
    if (contents.isLoadingMainFrame()) void stepAsideIfSilent(SUSPEND_AFTER_MS, () => page.isBeingRescued);
  });
  let check: NodeJS.Timeout | undefined;
  contents.on('input-event', () => {
    check ??= setTimeout(() => {
      check = undefined;
      void stepAsideIfSilent(UNRESPONSIVE_AFTER_MS, () => page.isAwaited || page.isBeingRescued);
    }, CHECK_AFTER_INPUT_MS).unref();
  });
}

function letClose({ contents, devtools }: Page, closeEvent: Event): void {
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
