import type { Menu, MenuItem } from 'electron';
import { advice, mention } from '../../../../shared/advice.js';
import { conflict, type Failure } from '../../../../shared/failure.js';
import { nearest, unknownName } from '../../../../shared/nearest.js';
import { clip } from '../../../../shared/values/json.js';
import type { Page } from '../../../core/pages/page.js';
import { ownerOf } from '../../../core/pages/placement.js';
import { bestMatches } from '../names.js';
import { nativePerformer } from './nativeRoles.js';

export interface Found {
  item: MenuItem;
  path: string[];
}

/** `&` marks the key that opens an item, and `&&` is an ampersand. */
export const withoutMnemonic = (label: string): string => label.replace(/\(&\w\)|&(&?)(?=\S|$)|&(&)/g, '$1$2');

export const labelOf = ({ label }: MenuItem): string => withoutMnemonic(label ?? '');

export const itemsOf = ({ items }: Menu): MenuItem[] => items.filter(({ type }) => type !== 'separator');

export const labelsIn = (menu: Menu): string[] =>
  itemsOf(menu)
    .filter(({ visible }) => visible)
    .map(labelOf);

export const acceleratorOf = (item: MenuItem): string | undefined =>
  item.accelerator ?? (item as { getDefaultRoleAccelerator?(): string | undefined }).getDefaultRoleAccelerator?.();

/** The item at the end of a path, if a person could click it. */
export function findItem(menu: Menu, [step = '', ...rest]: (string | number)[], above: string[] = []): Found {
  const label = String(step);
  const named =
    typeof step === 'number'
      ? itemsOf(menu).slice(step, step + 1)
      : bestMatches(withoutMnemonic(label), itemsOf(menu), labelOf);
  // An app may keep two items of one name, and show one at a time.
  const [item, other] = named.some(({ visible }) => visible) ? named.filter(({ visible }) => visible) : named;
  if (!item) {
    const detail = `There is no "${clip(label, 100)}" in ${above.join(' > ') || 'the menu'}.`;
    throw unknownName(
      'unknown-item',
      detail,
      nearest(label, labelsIn(menu), 5),
      advice`${mention('GET /ui/menu')} lists the menu.`,
    );
  }

  const path = [...above, labelOf(item)];
  const refusal = (reason: string, how: string, recovery = 'Do what enables it first.'): Failure =>
    conflict(reason, `${path.join(' > ')} ${how}.`, recovery);
  if (!item.visible) throw refusal('not-visible', 'is not visible');
  if (other)
    throw refusal(
      'ambiguous-target',
      'names several items',
      `Put its place in the list, from 0, in the path: ${named.map((one) => itemsOf(menu).indexOf(one)).join(' or ')}.`,
    );
  if (!item.enabled) throw refusal('disabled', 'is disabled');
  if (item.submenu && rest.length > 0) return findItem(item.submenu, rest, path);
  if (item.submenu) throw refusal('wrong-action', 'is a submenu', `Add one of: ${labelsIn(item.submenu).join(', ')}.`);
  if (rest.length > 0) throw refusal('wrong-action', 'has no submenu', 'End the path there.');
  return { item, path };
}

/** As Electron does for a person, in whose hands the page's window would have the focus. */
export function clickItem(item: MenuItem, page: Page | undefined, triggeredByAccelerator = false): void {
  const contents = page?.contents.isDestroyed() ? undefined : page?.contents;
  const event = { shiftKey: false, ctrlKey: false, altKey: false, metaKey: false, triggeredByAccelerator };
  const window = contents && ownerOf(contents);
  const perform = nativePerformer(process.platform, item.role);
  if (perform) perform({ window, contents });
  else item.click(event, window, contents);
}
