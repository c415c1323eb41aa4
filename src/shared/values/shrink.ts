import { clip, isJsonObject, type Json, type JsonObject } from './json.js';

/** Room for any marker, so a budget of at least this much is always kept. */
export const MIN_BUDGET = 48;

/**
 * Cuts a value so that its JSON takes at most `budget` bytes. A cut string ends in `…[cut N chars]`, a cut array in
 * `{"$js":"Cut","omitted":N}`, and a cut object has `"$cut": N`. N includes what an earlier cut has left out.
 */
export function shrink(value: Json, budget: number): Json {
  return new Shrinker().fit(value, Math.max(budget, MIN_BUDGET));
}

/** Like `shrink`, but keeps every key, even where that goes over a very small budget. */
export function shrinkValues(object: JsonObject, budget: number): JsonObject {
  return new Shrinker().share(Object.entries(object), budget);
}

/** Like `shrink`, but cuts inside the large items, down to `least` bytes each, before it leaves any out. */
export function shrinkItems(items: Json[], budget: number, least: number): Json {
  const shared = new Shrinker().share(Object.entries(items), budget, least);
  return shrink(Object.values(shared), budget);
}

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

class Shrinker {
  private readonly sizes = new Map<object, number>();

  fit(value: Json, budget: number): Json {
    if (this.sizeOf(value) <= budget) return value;
    if (typeof value === 'string') return fitString(value, budget);
    return Array.isArray(value) ? this.fitArray(value, budget) : this.fitObject(value as JsonObject, budget);
  }

  /** Small fields stay whole, and large ones split what is left evenly. */
  share(entries: [string, Json][], budget: number, least = MIN_BUDGET): JsonObject {
    let left = budget - entries.reduce((sum, [key]) => sum + bytesOf(key) + 2, 1);
    const fitted = new Map<string, Json>();
    for (const [key, value] of entries.toSorted(([, a], [, b]) => this.sizeOf(a) - this.sizeOf(b))) {
      const kept = this.fit(value, Math.max(least, Math.floor(left / (entries.length - fitted.size))));
      fitted.set(key, kept);
      left -= this.sizeOf(kept);
    }
    return Object.fromEntries(entries.map(([key]) => [key, fitted.get(key) as Json]));
  }

  private fitArray(given: Json[], budget: number): Json[] {
    const last = given.at(-1);
    const cutEarlier = isJsonObject(last) && last.$js === 'Cut' ? countIn(last.omitted) : 0;
    const items = cutEarlier ? given.slice(0, -1) : given;
    const total = items.length + cutEarlier;
    let left = budget - bytesOf([{ $js: 'Cut', omitted: total }]);
    const kept: Json[] = [];
    for (const item of items) {
      const fits = this.sizeOf(item) < left;
      // One item that is larger than the whole budget is shown in part, rather than ending the list.
      if (!fits && (left <= MIN_BUDGET || this.sizeOf(item) < budget / 2)) break;
      kept.push(fits ? item : this.fit(item, left - 1));
      left -= this.sizeOf(kept.at(-1) as Json) + 1;
    }
    return kept.length < total ? [...kept, { $js: 'Cut', omitted: total - kept.length }] : kept;
  }

  private fitObject(object: JsonObject, budget: number): JsonObject {
    const entries = Object.entries(object);
    const cutEarlier = countIn(object.$cut);
    const total = entries.length + (cutEarlier && cutEarlier - 1);
    const markerBytes = bytesOf({ $cut: total });
    let left = budget - markerBytes - 1;
    const firstOmitted = entries.findIndex(
      ([key, value]) => (left -= bytesOf(key) + 2 + Math.min(this.sizeOf(value), MIN_BUDGET)) < 0,
    );
    if (firstOmitted < 0) return this.share(entries, budget);
    const kept = this.share(entries.slice(0, firstOmitted), budget - markerBytes);
    return { ...kept, $cut: total - firstOmitted };
  }

  private sizeOf(value: Json): number {
    if (typeof value !== 'object' || value === null) return bytesOf(value);
    let size = this.sizes.get(value);
    if (size === undefined) {
      size = Array.isArray(value)
        ? value.reduce<number>((sum, item) => sum + this.sizeOf(item) + 1, 1)
        : Object.entries(value).reduce((sum, [key, item]) => sum + bytesOf(key) + this.sizeOf(item) + 2, 1);
      size = Math.max(size, 2);
      this.sizes.set(value, size);
    }
    return size;
  }
}

const countIn = (mark: Json | undefined): number => (Number.isSafeInteger(mark) ? Math.max(0, mark as number) : 0);

function fitString(text: string, budget: number): string {
  // Escapes and UTF-8 make a character one to six bytes, so the length is searched for.
  let fits = 0;
  for (let tooLong = Math.min(budget, text.length); tooLong - fits > 1;) {
    const length = (fits + tooLong) >> 1;
    if (bytesOf(clip(text, length)) <= budget) fits = length;
    else tooLong = length;
  }
  return clip(text, fits);
}
