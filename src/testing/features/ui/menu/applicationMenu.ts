import { Menu, type MenuItem } from 'electron';
import { z } from 'zod';
import { ok } from '../../../../ipc/envelope.js';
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
import { acceleratorOf, clickItem, findItem, itemsOf, labelOf, type Found } from './menuItems.js';

export const menuEntry = z.object({
  label: z.string(),
  id: z.string().optional(),
  role: z.string().optional(),
  accelerator: z.string().optional(),
  checked: z.boolean().optional(),
  enabled: z.boolean().optional(),
  visible: z.boolean().optional(),
  items: z.record(z.string(), z.unknown()).array().optional(),
});
type MenuEntry = z.output<typeof menuEntry>;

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

function describe(item: MenuItem): MenuEntry {
  const { id, role, type, checked, enabled, visible, submenu } = item;
  return {
    label: labelOf(item),
    id,
    role: role ?? undefined,
    accelerator: acceleratorOf(item),
    checked: type === 'checkbox' || type === 'radio' ? checked : undefined,
    enabled: enabled ? undefined : false,
    visible: visible ? undefined : false,
    items: submenu ? itemsOf(submenu).map(describe) : undefined,
  };
}

export async function readMenu(context: Context): Promise<MenuEntry[]> {
  const { menu } = await menuFor(context);
  return menu ? itemsOf(menu).map(describe) : [];
}

export function clickMenu(
  context: Context,
  path: (string | number)[],
): Promise<Reply<{ path: string[]; checked?: boolean }>> {
  return context.requests.run(context, async (scope) => {
    const { menu, page } = await menuFor(context);
    const found = findItem(menu ?? new Menu(), path);
    clickMenuItem(context, scope, found, page, false);
    // Most items tell the page, which then calls back.
    const patience = context.deadline.within(CALLS_PATIENCE_MS);
    if (page?.status === 'ready') await page.answers(patience);
    await scope.untilIdle(patience);
    const { type, checked } = found.item;
    const data = { path: found.path, checked: type === 'checkbox' || type === 'radio' ? checked : undefined };
    return { ...ok(data), meta: { window: page?.id } };
  });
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
