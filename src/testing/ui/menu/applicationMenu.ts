import { Menu, type MenuItem } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { ok } from '../../../ipc/envelope.js';
import { asCause, type EffectOptions } from '../../causes/asCause.js';
import type { Cause } from '../../causes/cause.js';
import { requireFeatures } from '../../degradation.js';
import { Failure } from '../../failure.js';
import type { Harness } from '../../harness.js';
import type { Context, Reply } from '../../operations/operation.js';
import type { Page } from '../../pages/page.js';
import { ownerOf } from '../../pages/placement.js';
import { ownMenuOf } from '../../pages/windowSettings.js';
import { appThrew } from '../appThrew.js';
import { beginAction } from '../input/standIns.js';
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
  return asCause(harness, deadline, options, async (cause) => {
    const { menu, page } = await menuFor(context);
    const found = findItem(menu ?? new Menu(), path);
    clickMenuItem(harness, cause, found, page, false);
    await delay(ECHO_MS);
    const { type, checked } = found.item;
    const data = { path: found.path, checked: type === 'checkbox' || type === 'radio' ? checked : undefined };
    return { ...ok(data), meta: { window: page?.id } };
  });
}

export function clickMenuItem(
  harness: Harness,
  cause: Cause,
  { item, path }: Found,
  page: Page | undefined,
  isByKey: boolean,
): void {
  beginAction(harness, cause, page);
  try {
    harness.causes.run(cause, () => clickItem(item, page, isByKey));
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : appThrew('item-threw', path.join(' > '), thrown);
  }
}
