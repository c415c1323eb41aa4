// Log entries that say the same, as one with a count. All of it works on an entry's JSON text.

const HEAD = /^\{"seq":(\d+),"time":"([^"]*)",(?:"times":(\d+),(?:"firstTime":"([^"]*)",)?)?/;
/** A logger's own time at the start of a message, which would make each repeat differ. */
const STAMP = /(?<="msg":"\[?)(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[.,]\d{3}/;

interface Parts {
  seq: number;
  time: string;
  times: number;
  /** Unknown where a reader's cursor has cut the first ones off. */
  firstTime?: string;
  rest: string;
}

function partsOf(json: string): Parts {
  const [head = '', seq, time = '', times, firstTime] = HEAD.exec(json) ?? [];
  const rest = json.slice(head.length);
  return { seq: Number(seq), time, times: Number(times ?? 1), firstTime: times ? firstTime : time, rest };
}

function textOf({ seq, time, times, firstTime, rest }: Parts): string {
  const head = JSON.stringify({ seq, time, ...(times > 1 && { times, firstTime }) });
  return `${head.slice(0, -1)},${rest}`;
}

export const timesOf = (json: string): number => partsOf(json).times;

/** Both as one, under the number and the time of the later. Undefined if they differ. */
export function folded(earlier: string | undefined, later: string): string | undefined {
  if (earlier === undefined) return undefined;
  const [first, last] = [partsOf(earlier), partsOf(later)];
  if (first.rest.length !== last.rest.length) return undefined;
  if (first.rest.replace(STAMP, '') !== last.rest.replace(STAMP, '')) return undefined;
  return textOf({ ...last, times: first.times + last.times, firstTime: first.firstTime });
}

/** Folds it into the last of the list, if it repeats that. */
export function foldIntoLast(list: string[], json: string): boolean {
  const both = folded(list.at(-1), json);
  if (both) list[list.length - 1] = both;
  return both !== undefined;
}

/** Only the newest repeats of a folded entry. */
export const lastRepeats = (json: string, times: number): string =>
  textOf({ ...partsOf(json), times, firstTime: undefined });

export function renumbered(json: string, next: (seq: number) => number): string {
  const parts = partsOf(json);
  return textOf({ ...parts, seq: next(parts.seq) });
}
