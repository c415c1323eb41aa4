// The smallest parts in which two values differ. It runs in pages too.
import { MAX_DEPTH } from '../limits.js';
import { excerpt, TEXT_SLACK } from './excerpt.js';
import { stringify, type Json } from './json.js';
import { stepTo, type Branch, type Open, type Step } from './levels.js';
import { isObject } from './peek.js';

export const MAX_CHANGES = 100;
export const MAX_CHANGE_BYTES = 2000;

/** Not masked. */
export interface Difference {
  steps: Step[];
  /** Absent for what was added, as `after` is for what was removed. */
  before?: Json;
  after?: Json;
  /** How much of their common start two long texts have lost. */
  skipped?: number;
}

export interface Differences {
  first: Difference[];
  count: number;
}

export interface Sides {
  openBefore: Open;
  openAfter: Open;
  /** Whether this object, which both sides hold, may have changed inside. */
  mayHaveChanged(object: object): boolean;
}

/** In a list, so that `undefined` is told from no value. */
type Part = [unknown] | [];

interface Found {
  first: { steps: Step[]; was: Part; is: Part }[];
  count: number;
}

const SAME: Found = { first: [], count: 0 };

export function commonStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

export function differences(before: unknown, after: unknown, sides: Sides): Differences {
  const { first, count } = new Comparison(sides).values(before, after, 0);
  const shown = first.map(({ steps, was, is }): Difference => {
    const [old, current] = [was[0], is[0]];
    const areTexts = typeof old === 'string' && typeof current === 'string';
    const skipped = areTexts ? Math.max(0, commonStart(old, current) - TEXT_SLACK) : 0;
    const show = (part: Part, open: Open): Json | undefined => {
      if (part.length === 0) return undefined;
      const value = skipped ? (part[0] as string).slice(skipped) : part[0];
      return excerpt(value, MAX_CHANGE_BYTES + (areTexts ? TEXT_SLACK : 0), open);
    };
    return { steps, before: show(was, sides.openBefore), after: show(is, sides.openAfter), skipped };
  });
  return { first: shown, count };
}

const whole = (was: Part, is: Part): Found => ({ first: [{ steps: [], was, is }], count: 1 });

class Comparison {
  /** Each pair is compared once. One that is met again on the way down is a cycle, which adds nothing. */
  private readonly pairs = new Map<unknown, { is: unknown; found: Found }[]>();

  constructor(private readonly sides: Sides) {}

  values(was: unknown, is: unknown, depth: number): Found {
    if (Object.is(was, is) && !(isObject(was) && this.sides.mayHaveChanged(was))) return SAME;
    if (depth > MAX_DEPTH) return was === is ? SAME : whole([was], [is]);
    if (!isObject(was)) return this.levels(was, is, depth);
    const met = this.pairs.get(was) ?? [];
    const earlier = met.find((pair) => pair.is === is);
    if (earlier) return earlier.found;
    const pair = { is, found: SAME };
    met.push(pair);
    this.pairs.set(was, met);
    return (pair.found = this.levels(was, is, depth));
  }

  private levels(was: unknown, is: unknown, depth: number): Found {
    const [old, current] = [this.sides.openBefore(was), this.sides.openAfter(is)];
    if (old.kind === 'leaf' || current.kind === 'leaf') {
      const isSame =
        old.kind === 'leaf' &&
        current.kind === 'leaf' &&
        old.instance === current.instance &&
        isSameJson(old.json, current.json);
      return isSame ? SAME : whole([was], [is]);
    }
    if (old.kind !== current.kind || !old.keys !== !current.keys) return whole([was], [is]);

    const found: Found = { first: [], count: 0 };
    /** An index of -1 is a part that the side lacks. */
    const compare = (wasAt: number, isAt: number): void => {
      const { first, count } =
        wasAt >= 0 && isAt >= 0
          ? this.values(old.values[wasAt], current.values[isAt], depth + 1)
          : whole(partOf(old, wasAt), partOf(current, isAt));
      found.count += count;
      if (count === 0 || found.first.length === MAX_CHANGES) return;
      const steps = [wasAt >= 0 && stepTo(old, wasAt), isAt >= 0 && stepTo(current, isAt)].filter((step) => !!step);
      // A value whose label has changed too may be a secret by either.
      const step = { ...(steps[0] as Step), labels: steps.flatMap(({ labels }) => labels) };
      for (const change of first.slice(0, MAX_CHANGES - found.first.length))
        found.first.push({ ...change, steps: [step, ...change.steps] });
    };
    if (old.keys && current.keys) pairByKey(old.keys, current.keys, compare);
    else this.pairByPlace(old.values, current.values, depth, compare);
    return found.count > 0 ? found : SAME;
  }

  /** What is the same at both ends is passed over, so one new item is one change wherever it went in. */
  private pairByPlace(was: Branch['values'], is: Branch['values'], depth: number, compare: Compare): void {
    const isSame = (wasAt: number, isAt: number): boolean => this.values(was[wasAt], is[isAt], depth + 1).count === 0;
    let [start, wasEnd, isEnd] = [0, was.length, is.length];
    if (wasEnd !== isEnd) {
      while (start < Math.min(wasEnd, isEnd) && isSame(start, start)) start++;
      while (Math.min(wasEnd, isEnd) > start && isSame(wasEnd - 1, isEnd - 1))
        [wasEnd, isEnd] = [wasEnd - 1, isEnd - 1];
    }
    for (let index = start; index < Math.max(wasEnd, isEnd); index++)
      compare(index < wasEnd ? index : -1, index < isEnd ? index : -1);
  }
}

type Compare = (wasAt: number, isAt: number) => void;

const partOf = ({ values }: Branch, index: number): Part => (index < 0 ? [] : [values[index]]);

const isSameJson = (a: Json, b: Json): boolean =>
  isObject(a) && isObject(b) ? stringify(a) === stringify(b) : a === b;

function pairByKey(was: readonly unknown[], is: readonly unknown[], compare: Compare): void {
  let start = 0;
  for (; start < Math.min(was.length, is.length) && was[start] === is[start]; start++) compare(start, start);
  if (start === was.length && start === is.length) return;
  const unpaired = new Map(is.slice(start).map((key, index) => [key, start + index]));
  for (let index = start; index < was.length; index++) {
    compare(index, unpaired.get(was[index]) ?? -1);
    unpaired.delete(was[index]);
  }
  for (const index of unpaired.values()) compare(-1, index);
}
