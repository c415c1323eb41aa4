import { distance } from 'fastest-levenshtein';
import { advice, type Words } from './advice.js';
import { notFound, type Failure } from './failure.js';

const MAX_COMPARED_LENGTH = 200;

/** The names that someone who typed `wanted` most likely meant, best first. */
export function nearest(wanted: string, names: Iterable<string>, count = 3): string[] {
  const typed = wanted.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const scored = Array.from(new Set(names), (name) => {
    const candidate = name.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
    const difference = distance(typed, candidate) / Math.max(typed.length, candidate.length, 1);
    // Half a name, such as `getState` for `store:getState`, is nearer than its length makes it look.
    return { name, score: candidate.includes(typed) ? difference / 3 : difference };
  });
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ name }) => name);
}

/** A sentence that starts a recovery, or nothing where there are no names. */
export function didYouMean(names: string[]): string {
  return names.length ? `Nearest: ${names.join(', ')}. ` : '';
}

/** For a channel, route or state source that does not exist. `tip` follows the nearest names. */
export function unknownName(reason: string, detail: string, near: string[], tip: Words): Failure {
  return notFound(reason, detail, advice`${didYouMean(near)}${tip}`, { data: { nearest: near } });
}
