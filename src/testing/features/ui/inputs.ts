import { z } from 'zod';
import { text } from '../../core/routing/inputs.js';

const filled = (): z.ZodString => text().regex(/\S/, { error: 'must not be empty (in a URL, write # as %23)' });

/** As a snapshot shows it, too: `[ref=e12]`. */
const ref = z.preprocess(
  (value) =>
    typeof value === 'string'
      ? value
          .trim()
          .toLowerCase()
          .replace(/^\[?ref=|\]$/g, '')
      : value,
  text().regex(/^e\d+$/, { error: 'must be a ref from a snapshot, such as e123' }),
);

/** People send a number for a number field, or for a name such as 2030. */
export const textOrNumber = (): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), text());

/** The ways to name an element. */
export const locatorOptions = {
  ref: ref.optional().describe('The [target](ui.md#targets), by its ref in a snapshot.'),
  selector: filled().optional().describe('Or by CSS.'),
  role: filled().optional().describe('Or by its role in a snapshot.'),
  name: textOrNumber().optional().describe('Its whole name, with `role` or alone.'),
};

export const list = <Item>(item: z.ZodType<Item>, split: (text: string) => unknown[]): z.ZodType<Item[]> =>
  z.preprocess(
    (value) =>
      Array.isArray(value) ? value : typeof value === 'string' ? split(value) : value === undefined ? value : [value],
    z.array(item, { error: 'must be a list' }),
  );
