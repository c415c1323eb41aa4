import { Menu } from 'electron';
import { z } from 'zod';
import { ok } from '../../../../ipc/envelope.js';
import { sentences, type Advice } from '../../../../shared/advice.js';
import { Failure, type Reply } from '../../../../shared/failure.js';
import { requireHooks } from '../../../core/degradation.js';
import type { Core } from '../../../core/feature.js';
import type { Page } from '../../../core/pages/page.js';
import { ownerOf } from '../../../core/pages/placement.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import type { Context } from '../../../core/routing/route.js';
import { appThrew } from '../appThrew.js';
import { beginAction, CALLS_PATIENCE_MS } from '../input/focusAndMenuStubs.js';
import { ownMenuOf, WINDOW_SETTINGS } from '../windowSettings.js';
import { trayListTip, trayTipFor } from './findTray.js';
import { checkOf, clickItem, describeMenu, findItem, shownBy } from './menuItems.js';
import type { Found, MenuEntry, Path } from './menuItems.js';

export const clickedItem = z.object({ path: z.string().array(), checked: z.boolean().optional() });

/** A window may have a menu of its own, or have had it removed. */
export function menuBarOf(page: Page | undefined): Menu | null {
  const owner = page && ownerOf(page.contents);
  const own = owner && ownMenuOf(process.platform, owner);
  return own === undefined ? Menu.getApplicationMenu() : own;
}

/** An app has its menu even while it has no window. */
async function menuFor({ pages, window, deadline }: Context): Promise<{ menu: Menu | null; page?: Page }> {
  requireHooks(WINDOW_SETTINGS);
  const page = await pages.find({ window, deadline }).catch((error: unknown) => {
    if (window !== undefined) throw error;
    return undefined;
  });
  return { menu: menuBarOf(page) ?? Menu.getApplicationMenu(), page };
}

export async function readMenu(context: Context): Promise<MenuEntry[]> {
  const { menu } = await menuFor(context);
  return menu ? describeMenu(menu, context.redactor) : [];
}

export function clickMenu(context: Context, path: Path): Promise<Reply<z.output<typeof clickedItem>>> {
  return context.requests.run(context, async (scope) => {
    const { menu, page } = await menuFor(context);
    try {
      const report = clickPath(context, scope, menu ?? new Menu(), path, page);
      await awaitAnswer(context, scope, page);
      return { ...ok(report()), meta: { window: page?.id } };
    } catch (error) {
      if (!(error instanceof Failure) || error.reply.reason !== 'unknown-item') throw error;
      const inTray = trayTipFor(path);
      throw error.with({ recovery: inTray ?? sentences(error.reply.recovery, trayListTip()) });
    }
  });
}

/** Clicks an item. The result tells how the item stands later. `lister` is the request that lists this menu. */
export function clickPath(
  core: Core,
  scope: RequestScope,
  menu: Menu,
  path: Path,
  page: Page | undefined,
  lister?: Advice,
): () => z.output<typeof clickedItem> {
  const found = findItem(menu, path, { shown: shownBy(core.redactor), lister });
  clickMenuItem(core, scope, found, page, false);
  return () => ({ path: found.path, checked: checkOf(found.item) });
}

/** Most items tell the page, which then calls back. */
export async function awaitAnswer({ deadline }: Context, scope: RequestScope, page: Page | undefined): Promise<void> {
  const patience = deadline.within(CALLS_PATIENCE_MS);
  if (page?.status === 'ready') await page.answers(patience);
  await scope.untilIdle(patience);
}

export function clickMenuItem(
  core: Core,
  scope: RequestScope,
  { item, path }: Found,
  page: Page | undefined,
  isByKey: boolean,
): void {
  beginAction(core, scope, page);
  try {
    core.requests.within(scope, () => clickItem(item, page, isByKey));
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : appThrew('item-threw', path.join(' > '), thrown);
  }
}
