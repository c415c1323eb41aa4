// Finds the items that a line of a snapshot may have come from.
import { didYouMean, nearest } from '../../../../shared/nearest.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { clip } from '../../../../shared/values/json.js';
import { bestMatches } from '../names.js';
import { everyItem, roleNamed } from '../snapshot/item.js';
import { CUT } from '../snapshot/line.js';
import type { Item } from '../snapshot/readItems.js';
import type { Locator } from './locator.js';

/** What its line, or a line of text right below it, shows other than its name. */
const textsOf = ({ name, value, children }: Item): string[] => [
  ...(name || value === undefined ? [] : [value]),
  ...children.flatMap((child) => (child.role === 'text' ? child.name : [])),
];

/** By the name, and failing that by the text, as a snapshot shows either: masked, and perhaps cut. */
function named(items: Item[], name: string | undefined, redactor: Redactor): Item[] {
  if (name === undefined) return items;
  const [start = '', end] = name.split(CUT);
  const asShown = (text: string): string => {
    const masked = redactor.text(text);
    return end !== undefined && masked.startsWith(start) && masked.endsWith(end) ? name : masked;
  };
  const by = (textsIn: (item: Item) => string[]): Item[] | undefined => {
    const pairs = items.flatMap((item) => textsIn(item).map((text) => ({ item, text })));
    const matches = bestMatches(name, pairs, ({ text }) => text);
    return matches.length > 0 ? [...new Set(matches.map(({ item }) => item))] : undefined;
  };
  return by((item) => [item.name]) ?? by(textsOf) ?? by((item) => [item.name, ...textsOf(item)].map(asShown)) ?? [];
}

function withRole(items: Item[], role: string | undefined): Item[] {
  const wanted = role && roleNamed(role);
  return everyItem(items).filter((item) => item.source && (!wanted || item.role === wanted));
}

export function byRole(items: Item[], { role, name }: Locator, redactor: Redactor): Item[] {
  const ofRole = withRole(items, role);
  // A name alone means the button, not the heading or the label that says the same.
  const operable = role ? [] : ofRole.filter((item) => item.isOperable);
  const controls = name === undefined ? [] : bestMatches(name, operable, (item) => item.name);
  return controls.length > 0 ? controls : named(ofRole, name, redactor);
}

export function suggestionFor(items: Item[], { role, name }: Locator, redactor: Redactor): string {
  const [all, ofRole] = [withRole(items, undefined), withRole(items, role)];
  const offered = ofRole.length > 0 ? [...ofRole, ...(name === undefined ? [] : named(all, name, redactor))] : all;
  const lines = new Map(
    offered.map((item) => {
      const shown = item.name || (textsOf(item)[0] ?? '');
      return [shown, `${item.role} ${JSON.stringify(clip(redactor.text(shown), 60))}`];
    }),
  );
  return didYouMean(nearest(name ?? '', [...lines.keys()].filter(Boolean)).map((key) => lines.get(key) as string));
}
