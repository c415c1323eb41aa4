import { maskAlong } from '../../../shared/secrets/maskAlong.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import {
  commonStart,
  differences,
  MAX_CHANGE_BYTES,
  MAX_CHANGES,
  type Differences,
} from '../../../shared/values/differences.js';
import type { Json } from '../../../shared/values/json.js';
import { openEncoded } from '../../../shared/values/levels.js';
import { shrink } from '../../../shared/values/shrink.js';

export interface Change {
  path: string;
  /** Absent for what was added, as `after` is for what was removed. */
  before?: Json;
  after?: Json;
}

/** How much of a long text's unchanged start is kept before the change. */
const CONTEXT_LENGTH = 40;

/** For two readings of a source, as `encode` has made them. */
export const encodedDifferences = (before: Json, after: Json): Differences =>
  differences(before, after, { openBefore: openEncoded, openAfter: openEncoded, mayHaveChanged: () => false });

/** Masked and cut, with paths that start at a source's name. */
export function stateChanges(
  bySource: [string, Differences][],
  redactor: Redactor,
): { changes: Change[]; omitted: number } {
  const changes = new Map<string, Change>();
  let omitted = 0;
  for (const [source, { first, count }] of bySource) {
    omitted += count - first.length;
    for (const { steps: inSource, before, after, skipped } of first) {
      const steps = [{ key: source, labels: [] }, ...inSource];
      const { path, values } = maskAlong(redactor, steps, [before, after]);
      // Several changes inside one secret are one.
      const key = JSON.stringify(steps.slice(0, path.length));
      if (changes.size === MAX_CHANGES && !changes.has(key)) omitted++;
      else changes.set(key, { path: path.join('.'), ...shownValues(values[0], values[1], skipped) });
    }
  }
  return { changes: [...changes.values()], omitted };
}

/** A change at the end of a long text, such as a terminal's output, would be lost in the cut. */
function shownValues(before: Json | undefined, after: Json | undefined, skippedEarlier = 0): Omit<Change, 'path'> {
  const areLongTexts =
    typeof before === 'string' &&
    typeof after === 'string' &&
    Math.max(before.length, after.length) > MAX_CHANGE_BYTES / 2;
  const skipped = areLongTexts ? Math.max(0, commonStart(before, after) - CONTEXT_LENGTH) : 0;
  const show = (value: Json | undefined): Json | undefined => {
    if (value === undefined) return undefined;
    if (skipped === 0) return shrink(value, MAX_CHANGE_BYTES);
    const rest = (value as string).slice(skipped).toWellFormed();
    return shrink(`[cut ${skippedEarlier + skipped} chars]…${rest}`, MAX_CHANGE_BYTES);
  };
  return { before: show(before), after: show(after) };
}
