import type { Event, WebFrameMain } from 'electron';
import { once } from 'node:events';
import { advice, type Advice, type Words } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { conflict, type Failure } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import { mayBeSandboxed } from '../../core/pages/scripting.js';

type Action = 'reload' | 'quit';

const ANSWER_PATIENCE_MS = 1000;

/** Runs a document's `beforeunload` listeners, and tells whether one of them objects. */
const ASK_SCRIPT = `(() => {
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  return !dispatchEvent(event) || event.returnValue !== '';
})()`;

/** `forced` is the same request with `force=true`. */
export function unsavedWork(detail: Words, forced: Advice): Failure {
  return conflict('unsaved-work', detail, advice`Save the work first, or discard it with ${forced}.`);
}

const vetoText = (page: Page, action: Action): string =>
  `The page in window ${page.id} vetoed the ${action} in beforeunload, so it may hold unsaved work.`;

/**
 * Chromium ignores the veto of a frame that nobody has clicked or typed in. Work that was done through the harness
 * counts as work too, so each frame is given a user gesture.
 */
export function allowVeto({ contents, status }: Page): void {
  const runsScripts = (frame: WebFrameMain): boolean =>
    !mayBeSandboxed(frame) || (!frame.parent && status !== 'loading');
  for (const frame of contents.mainFrame.framesInSubtree.filter(runsScripts))
    frame.executeJavaScript('', true).catch(() => {});
}

/** Electron destroys a view or a webview along with its host, without asking it. Returns a veto's text, if any. */
export async function askEmbedded(pages: Page[], action: Action, deadline: Deadline): Promise<string | undefined> {
  const patience = deadline.within(ANSWER_PATIENCE_MS);
  const objects = (page: Page): Promise<unknown> => patience.race(page.run(ASK_SCRIPT), () => false).catch(() => false);
  const ready = pages.filter(({ status }) => status === 'ready');
  const answers = await Promise.all(ready.map(objects));
  const objector = ready.find((_page, index) => answers[index]);
  return objector && vetoText(objector, action);
}

/**
 * Whether a page that cannot be asked has a `beforeunload` listener. Chromium knows: it starts a navigation at once
 * if there is none, and otherwise waits for the page. The navigation is cancelled either way.
 */
export async function couldVeto({ contents }: Page, deadline: Deadline): Promise<boolean> {
  const signal = AbortSignal.timeout(deadline.within(ANSWER_PATIENCE_MS).ms);
  const started = once(contents, 'did-start-navigation', { signal }).then(
    () => true,
    () => false,
  );
  contents.reload();
  const hasListener = !(await started);
  // Not from inside the navigation's own event.
  await new Promise(setImmediate);
  if (!contents.isDestroyed()) contents.stop();
  return hasListener;
}

/** Notices a `beforeunload` veto, which Electron obeys in silence, or with `force` overrules it. */
export class UnloadVeto {
  /** Says who vetoed, once someone has. */
  text?: string;
  private readonly removers: (() => void)[];

  constructor(pages: Page[], action: Action, force: boolean, onVeto: () => void) {
    this.removers = pages.map((page) => {
      const listener = (event: Event): void => {
        if (force) event.preventDefault();
        // The app's own listener, which runs first, may have overruled it too.
        if (event.defaultPrevented) return;
        this.text = vetoText(page, action);
        onVeto();
      };
      page.contents.on('will-prevent-unload', listener);
      return () => page.contents.off('will-prevent-unload', listener);
    });
  }

  stop(): void {
    for (const remove of this.removers) remove();
  }
}
