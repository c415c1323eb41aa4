import { Menu, type MenuItem } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { ok } from '../../../../ipc/envelope.js';
import { asCause, type EffectOptions } from '../../effects/gatherEffects.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import { requireFeatures } from '../../../core/degradation.js';
import { Failure } from '../../../../shared/failure.js';
import type { Core } from '../../../core/core.js';
import type { Context, Reply } from '../../../core/routing/route.js';
import type { Page } from '../../../core/pages/page.js';
import { ownerOf } from '../../../core/pages/placement.js';
import { ownMenuOf } from '../windowSettings.js';
import { appThrew } from '../appThrew.js';
import { beginAction } from '../input/focusAndMenuStubs.js';
import { acceleratorOf, clickItem, findItem, itemsOf, labelOf, type Found } from './menuItems.js';

/** Most items tell the page, which then calls back. */
const ECHO_MS = 50;

/** A window may have a menu of its own, or have had it removed. */
export function menuBarOf(page: Page | undefined): Menu | null {
  const owner = page && ownerOf(page.contents);
  const own = owner && ownMenuOf(process.platform, owner);
  return own === undefined ? Menu.getApplicationMenu() : own;
}

/** An app has its menu even while it has no window. */
async function menuFor({ harness: { pages }, window, deadline }: Context): Promise<{ menu: Menu | null; page?: Page }> {
  requireFeatures('window-settings');
  const page = await pages.find({ window, deadline }).catch((error: unknown) => {
    if (window !== undefined) throw error;
    return undefined;
  });
  return { menu: menuBarOf(page) ?? Menu.getApplicationMenu(), page };
}

function describe(item: MenuItem): object {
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

export async function readMenu(context: Context): Promise<object[]> {
  const { menu } = await menuFor(context);
  return menu ? itemsOf(menu).map(describe) : [];
}

export function clickMenu(context: Context, options: EffectOptions, path: (string | number)[]): Promise<Reply> {
  const { harness, deadline } = context;
  return asCause(harness, deadline, options, async (scope) => {
    const { menu, page } = await menuFor(context);
    const found = findItem(menu ?? new Menu(), path);
    clickMenuItem(harness, scope, found, page, false);
    await delay(ECHO_MS);
    const { type, checked } = found.item;
    const data = { path: found.path, checked: type === 'checkbox' || type === 'radio' ? checked : undefined };
    return { ...ok(data), meta: { window: page?.id } };
  });
}

export function clickMenuItem(
  harness: Core,
  scope: RequestScope,
  { item, path }: Found,
  page: Page | undefined,
  isByKey: boolean,
): void {
  beginAction(harness, scope, page);
  try {
    harness.requests.run(scope, () => clickItem(item, page, isByKey));
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : appThrew('item-threw', path.join(' > '), thrown);
  }
}
