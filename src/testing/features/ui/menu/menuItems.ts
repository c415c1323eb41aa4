import type { Menu, MenuItem } from 'electron';
import { z } from 'zod';
import { advice, mention, option, type Advice } from '../../../../shared/advice.js';
import { conflict, type Failure } from '../../../../shared/failure.js';
import { nearest, unknownName } from '../../../../shared/nearest.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { clip } from '../../../../shared/values/json.js';
import type { Page } from '../../../core/pages/page.js';
import { ownerOf } from '../../../core/pages/placement.js';
import { bestMatches } from '../names.js';
import { nativePerformer } from './nativeRoles.js';

const MAX_LABEL_LENGTH = 300;
/** With no window, Electron does nothing for these. */
const WINDOW_ROLE =
  /^(?:close|minimize|(?:force)?reload|toggle(?:devtools|fullscreen)|resetzoom|zoom(?:in|out)|undo|redo|cut|copy|paste.*|delete|selectall)$/i;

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
export type MenuEntry = z.output<typeof menuEntry>;

/** Labels, or places in the list, from the top down. */
export type Path = (string | number)[];

export interface Found {
  item: MenuItem;
  path: string[];
}

/** `&` marks the key that opens an item, and `&&` is an ampersand. */
const withoutMnemonic = (label: string): string => label.replace(/\(&\w\)|&(&?)(?=\S|$)|&(&)/g, '$1$2');

export const labelOf = ({ label }: MenuItem): string => withoutMnemonic(label ?? '');

export const itemsOf = ({ items }: Menu): MenuItem[] => items.filter(({ type }) => type !== 'separator');

export const labelsIn = (menu: Menu): string[] =>
  itemsOf(menu)
    .filter(({ visible }) => visible)
    .map(labelOf);

export const acceleratorOf = (item: MenuItem): string | undefined =>
  item.accelerator ?? (item as { getDefaultRoleAccelerator?(): string | undefined }).getDefaultRoleAccelerator?.();

export const checkOf = ({ type, checked }: MenuItem): boolean | undefined =>
  type === 'checkbox' || type === 'radio' ? checked : undefined;

/** A label may hold anything, such as what was last copied. */
export const shownBy =
  (redactor: Redactor) =>
  (text: string): string =>
    clip(redactor.text(text), MAX_LABEL_LENGTH);

export const describeMenu = (menu: Menu, redactor: Redactor): MenuEntry[] =>
  itemsOf(menu).map((item) => ({
    label: shownBy(redactor)(labelOf(item)),
    id: typeof item.id === 'string' ? shownBy(redactor)(item.id) : item.id,
    role: item.role ?? undefined,
    accelerator: acceleratorOf(item),
    checked: checkOf(item),
    enabled: item.enabled ? undefined : false,
    visible: item.visible ? undefined : false,
    items: item.submenu ? describeMenu(item.submenu, redactor) : undefined,
  }));

interface Wording {
  /** A label as the caller sees it, who may send it back in that form. */
  shown?: (label: string) => string;
  /** The request that lists the menu. */
  lister?: Advice;
}

/** The item at the end of a path, if a person could click it. */
export function findItem(menu: Menu, [step = '', ...rest]: Path, wording: Wording = {}, above: string[] = []): Found {
  const { shown = (text) => text, lister = mention('GET /ui/menu') } = wording;
  const label = String(step);
  const matching = (nameOf: typeof labelOf): MenuItem[] => bestMatches(withoutMnemonic(label), itemsOf(menu), nameOf);
  const asWritten = typeof step === 'number' ? itemsOf(menu).slice(step, step + 1) : matching(labelOf);
  const named = asWritten.length > 0 || typeof step === 'number' ? asWritten : matching((item) => shown(labelOf(item)));
  // An app may keep two items of one name, and show one at a time.
  const [item, other] = named.some(({ visible }) => visible) ? named.filter(({ visible }) => visible) : named;
  if (!item) {
    const detail = `There is no "${clip(label, 100)}" in ${above.join(' > ') || 'the menu'}.`;
    throw unknownName(
      'unknown-item',
      detail,
      nearest(label, labelsIn(menu).map(shown), 5),
      advice`${lister} lists the menu.`,
    );
  }

  const path = [...above, shown(labelOf(item))];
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
  if (item.submenu && rest.length > 0) return findItem(item.submenu, rest, wording, path);
  if (item.submenu)
    throw refusal('wrong-action', 'is a submenu', `Add one of: ${labelsIn(item.submenu).map(shown).join(', ')}.`);
  if (rest.length > 0) throw refusal('wrong-action', 'has no submenu', 'End the path there.');
  return { item, path };
}

export const NO_KEYS = {
  shiftKey: false,
  ctrlKey: false,
  altKey: false,
  metaKey: false,
  triggeredByAccelerator: false,
};

/** As Electron does for a person, in whose hands the page's window would have the focus. */
export function clickItem(item: MenuItem, page: Page | undefined, triggeredByAccelerator = false): void {
  const contents = page?.contents.isDestroyed() ? undefined : page?.contents;
  const event = { ...NO_KEYS, triggeredByAccelerator };
  const window = contents && ownerOf(contents);
  if (!contents && WINDOW_ROLE.test(item.role ?? ''))
    throw conflict(
      'no-window',
      'That item acts on a window, and none has the focus.',
      advice`Name one with ${option('window', 'ID')}.`,
    );
  const perform = nativePerformer(process.platform, item.role);
  if (perform) perform({ window, contents });
  else item.click(event, window, contents);
}
