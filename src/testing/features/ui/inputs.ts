import { z } from 'zod';
import { text } from '../../core/routing/inputs.js';

const filled = (): z.ZodString => text().regex(/\S/, { error: 'must not be empty (in a URL, write # as %23)' });

/** As a snapshot shows it too, alone or with its line: `[ref=e12]`. */
const ref = z.preprocess(
  (value) => (typeof value === 'string' ? (/ref=(e\d+)/i.exec(value)?.[1] ?? value).trim().toLowerCase() : value),
  text().regex(/^e\d+$/, { error: 'must be a ref from a snapshot, such as e123' }),
);

/** People send a number for a number field, or for a name such as 2030. */
export const textOrNumber = (): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), text());

export const shownText = (): z.ZodType<string> => textOrNumber().refine((value) => value.trim(), 'must not be empty');

/** The ways to name an element. */
export const locatorOptions = {
  ref: ref.optional().describe('The [target](ui.md#targets), by its ref in a snapshot.'),
  selector: filled().optional().describe('Or by CSS.'),
  role: filled().optional().describe('Or by its role in a snapshot.'),
  name: textOrNumber().optional().describe('Its whole name, with `role` or alone.'),
  hasText: shownText().optional().describe('A part of its visible text, alone or with `selector` or `role`.'),
};

/** For a route on which `text` means nothing else. */
export const textLocatorOptions = {
  ...locatorOptions,
  text: shownText().optional().describe('The same as `hasText`.'),
};

const pixels = (min: number): z.ZodType<number> =>
  z.preprocess(
    (value) => (typeof value === 'string' && value.trim() ? Number(value) : value),
    z.number({ error: 'must be a number' }).min(min, { error: `must be at least ${min}` }),
  );

/** People also send `[5, 5]` and `"5,5"`. */
function pair<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const asObject = (value: unknown): unknown => {
    const parts = typeof value === 'string' ? value.split(',') : value;
    return Array.isArray(parts) && parts.length === 2 ? { x: parts[0], y: parts[1] } : value;
  };
  return z.preprocess(asObject, z.strictObject(shape, { error: 'must be like {"x":5,"y":5}' }));
}

export const spotOptions = {
  ...textLocatorOptions,
  position: pair({ x: pixels(0), y: pixels(0) })
    .optional()
    .describe('`{ x, y }` from the top left corner of the target, or with none, of the window.'),
};

export const distance = pair({ x: pixels(-1e6).default(0), y: pixels(-1e6).default(0) });

export const list = <Item>(item: z.ZodType<Item>, split: (text: string) => unknown[]): z.ZodType<Item[]> =>
  z.preprocess(
    (value) =>
      Array.isArray(value) ? value : typeof value === 'string' ? split(value) : value === undefined ? value : [value],
    z.array(item, { error: 'must be a list' }),
  );
