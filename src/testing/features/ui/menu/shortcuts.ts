import type { Menu, MenuItem } from 'electron';
import { orUndefined } from '../../../../shared/orUndefined.js';
import { parseChord, spell, type Chord } from '../input/keys.js';
import { acceleratorOf, itemsOf, labelOf, type Found } from './menuItems.js';

/** The page does these by itself. */
const EDITING_ROLE = /^(?:undo|redo|cut|copy|paste|pasteandmatchstyle|delete|selectall)$/i;

export function itemWithShortcut(menu: Menu, chord: Chord, above: string[] = []): Found | undefined {
  for (const item of itemsOf(menu)) {
    const path = [...above, labelOf(item)];
    const inner = item.submenu && itemWithShortcut(item.submenu, chord, path);
    if (inner) return inner;
    if (!item.submenu && takesShortcut(process.platform, item) && hasShortcut(item, chord)) return { item, path };
  }
  return undefined;
}

/** macOS ignores `registerAccelerator`, and alone has `acceleratorWorksWhenHidden`. */
function takesShortcut(platform: NodeJS.Platform, item: MenuItem & { acceleratorWorksWhenHidden?: boolean }): boolean {
  if (!item.enabled || EDITING_ROLE.test(item.role ?? '')) return false;
  return platform === 'darwin'
    ? item.visible || item.acceleratorWorksWhenHidden !== false
    : item.registerAccelerator !== false;
}

function hasShortcut(item: MenuItem, chord: Chord): boolean {
  const accelerator = acceleratorOf(item)?.toLowerCase();
  // A media key or the like cannot be parsed, nor pressed here.
  return Boolean(accelerator) && orUndefined(() => spell(parseChord(accelerator as string))) === spell(chord);
}
