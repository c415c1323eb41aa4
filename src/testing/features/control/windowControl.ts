import { app, type BaseWindow } from 'electron';
import { advice, mention } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { conflict } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import { ownerOf, typeOf } from '../../core/pages/placement.js';

/** A window manager applies a change a moment later, or declines it. The reply shows how things stand by then. */
const SETTLE_MS = 1000;
const SIZE = '[outerWidth, outerHeight].join()';

export async function focusWindow(pages: Pages, target: Target): Promise<Page> {
  const page = await pages.find(target);
  const owner = requireOwner(page);
  if (owner.isMinimized()) owner.restore();
  owner.show();
  app.focus({ steal: true });
  owner.focus();
  page.contents.focus();
  await settle(pages, page, target.deadline.within(SETTLE_MS), () => owner.isFocused());
  return page;
}

export async function resizeWindow(pages: Pages, target: Target, size: Partial<Electron.Size>): Promise<Page> {
  const page = await pages.find(target);
  const owner = requireOwner(page);
  if (owner.isFullScreen()) owner.setFullScreen(false);
  if (owner.isMaximized()) owner.unmaximize();
  const before = owner.getBounds();
  const { width = before.width, height = before.height } = size;
  owner.setSize(width, height);

  const { deadline } = target;
  const inPage = (script: string): Promise<unknown> =>
    deadline.within(SETTLE_MS).wait(page.run(script).catch(() => {}));
  await settle(pages, page, deadline.within(SETTLE_MS), async () => (await inPage(SIZE)) === owner.getSize().join());

  // The page of a window that is shown is sure to be told, but on a busy machine that can take seconds.
  const oldSize = [before.width, before.height].join();
  if (typeOf(page.contents) === 'window' && owner.getSize().join() !== oldSize)
    await settle(pages, page, deadline, async () => (await inPage(`document.hidden || ${SIZE}`)) !== oldSize);
  return page;
}

async function settle(
  pages: Pages,
  page: Page,
  patience: Deadline,
  isDone: () => boolean | Promise<boolean>,
): Promise<void> {
  while (!patience.passed && page.status !== 'closed') {
    if (await patience.race(Promise.resolve(isDone()), () => false).catch(() => false)) break;
    await pages.nextChange(patience.within(20));
  }
  page.requireOpen();
}

function requireOwner(page: Page): BaseWindow {
  const owner = ownerOf(page.contents);
  if (owner) return owner;
  throw conflict(
    'no-window',
    `Page ${page.id} is a view that is in no window.`,
    advice`Choose another id from ${mention('GET /dev/windows')}.`,
  );
}
