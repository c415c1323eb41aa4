import { app, type BaseWindow } from 'electron';
import { Failure } from '../failure.js';
import type { Page } from '../pages/page.js';
import type { Pages, Target } from '../pages/pages.js';
import { ownerOf } from '../pages/placement.js';

/** A window manager applies a change a moment later, or declines it. The reply shows how things stand by then. */
const SETTLE_MS = 1000;

export async function focusWindow(pages: Pages, target: Target): Promise<Page> {
  const page = await pages.find(target);
  const owner = requireOwner(page);
  if (owner.isMinimized()) owner.restore();
  owner.show();
  app.focus({ steal: true });
  owner.focus();
  page.contents.focus();
  await settle(pages, page, target, () => owner.isFocused());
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

  const shownSize = async (): Promise<unknown> => page.run('[outerWidth, outerHeight].join()').catch(() => undefined);
  await settle(pages, page, target, async () => (await shownSize()) === owner.getSize().join());
  return page;
}

async function settle(
  pages: Pages,
  page: Page,
  { deadline }: Target,
  isDone: () => boolean | Promise<boolean>,
): Promise<void> {
  const patience = deadline.within(SETTLE_MS);
  while (!patience.passed && page.status !== 'closed') {
    if (await patience.race(Promise.resolve(isDone()), () => false).catch(() => false)) break;
    await pages.nextChange(patience.within(20));
  }
  page.requireOpen();
}

function requireOwner(page: Page): BaseWindow {
  const owner = ownerOf(page.contents);
  if (owner) return owner;
  throw new Failure({
    code: 'CONFLICT',
    reason: 'no-window',
    detail: `Page ${page.id} is a view that is in no window.`,
    recovery: 'Choose another id from GET /dev/windows.',
  });
}
