import type { Event } from 'electron';
import { Failure } from '../failure.js';
import type { Page } from '../pages/page.js';

/**
 * Chromium ignores the veto of a frame that nobody has clicked or typed in. Work that was done through the harness
 * counts as work too, so each frame is given a user gesture.
 */
export function allowVeto({ contents }: Page): void {
  for (const frame of contents.mainFrame.framesInSubtree) frame.executeJavaScript('', true).catch(() => {});
}

/** Notices a `beforeunload` veto, which Electron obeys in silence, or with `force` overrules it. */
export class UnloadVeto {
  private vetoedBy?: Page;
  private readonly removers: (() => void)[];

  constructor(pages: Page[], force: boolean, onVeto: () => void) {
    this.removers = pages.map((page) => {
      const listener = (event: Event): void => {
        if (force) event.preventDefault();
        // The app's own listener, which runs first, may have overruled it too.
        if (event.defaultPrevented) return;
        this.vetoedBy = page;
        onVeto();
      };
      page.contents.on('will-prevent-unload', listener);
      return () => page.contents.off('will-prevent-unload', listener);
    });
  }

  throwIfVetoed(action: 'reload' | 'quit'): void {
    if (!this.vetoedBy) return;
    const { id } = this.vetoedBy;
    const query = action === 'reload' ? `window=${id}&force=true` : 'force=true';
    throw new Failure({
      code: 'CONFLICT',
      reason: 'unsaved-work',
      detail: `The page in window ${id} vetoed the ${action} in beforeunload, so it may hold unsaved work.`,
      recovery: `Save the work first, or discard it with POST /control/${action}?${query}.`,
    });
  }

  stop(): void {
    for (const remove of this.removers) remove();
  }
}
