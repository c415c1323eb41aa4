import type { Json } from '../values/json.js';
import type { Step } from '../values/levels.js';
import { MASK } from './maskText.js';
import type { Redactor } from './redactor.js';

/**
 * Masks what stands at the end of a path, as if the whole value had been masked. So the path ends at the first step that
 * names a secret. `values` are undefined where there is none.
 */
export function maskAlong(
  redactor: Redactor,
  steps: Step[],
  values: (Json | undefined)[],
): { path: string[]; values: (Json | undefined)[] } {
  const hides = (step: Step | undefined, value: Json): boolean =>
    step !== undefined && [step.key, ...step.labels].some((name) => redactor.hides(name, value));
  const path = steps.map(({ key }) => redactor.text(key));
  const secretAt = steps.slice(0, -1).findIndex((step) => hides(step, {}));
  if (secretAt >= 0) return { path: path.slice(0, secretAt + 1), values: values.map(() => MASK) };
  const mask = (value: Json): Json => (hides(steps.at(-1), value) ? MASK : redactor.item(value));
  return { path, values: values.map((value) => (value === undefined ? value : mask(value))) };
}
