// Schemas for options. Each takes its value as JSON has it, or as text from a query.
import { z } from 'zod';
import type { Words } from '../../../shared/advice.js';
import { flagIn } from '../../../shared/flagWords.js';
import { DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS } from '../../../shared/limits.js';
import type { Json } from '../../../shared/values/json.js';

const fromText =
  (convert: (text: string) => unknown) =>
  (value: unknown): unknown =>
    typeof value === 'string' ? convert(value.trim().toLowerCase()) : value;

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const error = `must be a whole number ${max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`}`;
  return z.preprocess(
    fromText((text) => (/^-?\d+$/.test(text) ? Number(text) : text)),
    z.int({ error }).min(min, { error }).max(max, { error }),
  );
}

export function flag(): z.ZodType<boolean> {
  return z.preprocess(
    fromText((text) => flagIn(text) ?? text),
    z.boolean({ error: 'must be true or false' }),
  );
}

export function choice<const Word extends string>(
  choices: readonly Word[],
  synonyms: Record<string, NoInfer<Word>> = {},
): z.ZodType<Word> {
  return z.preprocess(
    fromText((text) =>
      Object.hasOwn(synonyms, text) ? synonyms[text] : (choices.find((word) => word.toLowerCase() === text) ?? text),
    ),
    z.enum(choices, { error: `must be one of ${choices.join(', ')}` }),
  );
}

export const text = (): z.ZodString => z.string({ error: 'must be a string' });

export const argumentList = (): z.ZodType<unknown[]> => z.custom<unknown[]>(Array.isArray);

export const anyJson = (): z.ZodOptional<z.ZodType<Json>> => z.custom<Json>().optional();

/** Query options that every route takes. */
export const commonOptions = z.object({
  window: integer(1).optional().describe("A webContents id from `/dev/windows`. The default is the app's main page."),
  timeout: integer(1, MAX_TIMEOUT_MS)
    .optional()
    .describe(`Milliseconds until the request is answered with a failure. The default is ${DEFAULT_TIMEOUT_MS}.`),
  pick: text().optional().describe('A part of `data`, such as `terminals.0.id`.'),
  maxBytes: integer(1).optional().describe('Cuts the reply to this size, and marks the cuts.'),
  brief: flag().optional().describe('Leaves out what is [empty or usual](requests.md#brief-replies).'),
});

export type CommonOptions = z.output<typeof commonOptions>;

/** For an output: advice, which is a string once it is sent. */
export const words = (): z.ZodType<Words> => z.string();
