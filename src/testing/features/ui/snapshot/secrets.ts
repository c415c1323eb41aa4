import { MASK } from '../../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { everyItem, type Item, type Valued } from './item.js';

/** A field that is drawn as dots still shows its length. */
const BULLETS = /^[•●]+$/;

/** A field's value also turns up in the name of whatever its label names. */
export function maskSecrets(items: Item<unknown>[], fieldsInNames: Valued[], redactor: Redactor): void {
  const all = everyItem(items);
  const isSecret = ({ value, valueNames }: Valued): boolean =>
    Boolean(value && valueNames && (BULLETS.test(value) || valueNames.some((name) => redactor.hides(name, value))));
  const secrets = new Set(fieldsInNames.filter(isSecret).map(({ value }) => value));
  for (const item of all.filter((each) => isSecret(each.edited ?? each))) {
    secrets.add((item.edited ?? item).value);
    item.value = MASK;
    if (item.edited) item.children = [];
  }
  for (const item of all.filter(({ role }) => role !== 'text')) {
    for (const secret of secrets) item.name = ` ${item.name} `.replaceAll(` ${secret} `, ` ${MASK} `).trim();
  }
}
