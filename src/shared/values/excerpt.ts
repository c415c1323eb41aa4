// As much of a value as `shrink` could keep of it, and a little more. It runs in pages too.
import { MAX_DEPTH, MAX_REPLY_BYTES, TOO_LARGE } from '../limits.js';
import { clip, LimitError, setOwn, type Json, type JsonObject } from './json.js';
import { stepTo, type Branch, type Open, type Step } from './levels.js';
import { isObject } from './peek.js';
import { tagRecord } from './tags.js';

/** A text is masked after this cut and before the last, so a secret that the last one splits must be whole here. */
export const TEXT_SLACK = 4000;
/** Each field may turn out to be the only large one, so several get the whole budget. This bounds their sum. */
const MAX_WORK_FACTOR = 100;
const LEAST_FIELD_BYTES = 6;

/** Tagged as `encode` would, with the marks of `shrink` where it is cut. */
export function excerpt(value: unknown, budget: number, open: Open): Json {
  const around: unknown[] = [];
  let used = 0;

  /** `room` is what the part may take in the end, and `limit` is where `used` must stop. */
  const take = (part: unknown, room: number, limit: number): Json => {
    if (used > MAX_REPLY_BYTES) throw new LimitError(TOO_LARGE);
    if (isObject(part) && around.includes(part)) return { $js: 'Cycle' };
    const level = open(part);
    used += 2;
    if (level.kind === 'leaf') {
      const json = typeof level.json === 'string' ? clip(level.json, Math.floor(room) + TEXT_SLACK) : level.json;
      used += typeof json === 'string' ? json.length : 0;
      return json;
    }
    if (around.length >= MAX_DEPTH / 2) return { $js: 'Cut' };
    around.push(part);
    const json = level.kind === 'record' ? fields(level, room, limit) : items(level, room, limit);
    around.pop();
    return level.kind === 'Map' || level.kind === 'Set' ? { $js: level.kind, value: json } : json;
  };

  const items = ({ keys, values }: Branch, room: number, limit: number): Json[] => {
    const end = Math.min(used + room, limit);
    const taken: Json[] = [];
    for (let index = 0; index < values.length; index++) {
      if (used > end) return [...taken, { $js: 'Cut', omitted: values.length - index }];
      const item = take(values[index], end - used, limit);
      taken.push(keys ? [take(keys[index], room, limit), item] : item);
    }
    return taken;
  };

  const fields = ({ keys = [], values }: Branch, room: number, limit: number): Json => {
    const taken: JsonObject = {};
    let [least, sharing] = [0, 1];
    for (const [index, key] of (keys as string[]).entries()) {
      if (least > room || used > limit) return tagRecord({ ...taken, $cut: keys.length - index });
      const [start, share] = [(used += key.length), room / sharing];
      setOwn(taken, key, take(values[index], share, Math.min(limit, used + Math.max(share, (limit - used) / 2))));
      if (used - start >= share) sharing++;
      least += key.length + LEAST_FIELD_BYTES;
    }
    return tagRecord(taken);
  };

  return take(value, budget, MAX_WORK_FACTOR * (budget + TEXT_SLACK));
}

/** Goes as far along the words of a `pick` as they lead. `rest` are those that are left. */
export function follow(value: unknown, words: string[], open: Open): { part: unknown; steps: Step[]; rest: string[] } {
  const level = open(value);
  for (let end = words.length; end > 0 && level.kind !== 'leaf'; end--) {
    const name = words.slice(0, end).join('.');
    const index = level.keys?.findIndex((key) => String(key) === name) ?? (/^(?:0|[1-9]\d*)$/.test(name) ? +name : -1);
    if (index < 0 || index >= level.values.length) continue;
    const further = follow(level.values[index], words.slice(end), open);
    return { ...further, steps: [stepTo(level, index), ...further.steps] };
  }
  return { part: value, steps: [], rest: words };
}
