export interface Compared<Line> {
  /** A line that has moved is in both of these. */
  added: Set<Line>;
  removed: Set<Line>;
  /** Later lines that read as an earlier one did, but come from a new element. */
  renewed: Set<Line>;
  /** Later lines that have changed their place. */
  moved: Set<Line>;
}

/** Lines are the same if they read the same. Of several that do, those of one element are paired first. */
export function compareLines<Line>(
  before: Line[],
  after: Line[],
  wordsOf: (line: Line) => string,
  elementOf: (line: Line) => unknown,
): Compared<Line> {
  const [added, removed] = [new Set(after), new Set(before)];
  const earlierOf = new Map<Line, Line>();
  const pairBy = (keyOf: (line: Line) => string, isEnough: (alike: Line[]) => boolean): Line[] => {
    const waiting = Map.groupBy([...removed].reverse(), keyOf);
    const paired = [...Map.groupBy([...added], keyOf)].flatMap(([key, lines]) => {
      const alike = waiting.get(key) ?? [];
      return isEnough(lines) && isEnough(alike)
        ? lines.slice(0, alike.length).map((line) => [line, alike.pop() as Line] as const)
        : [];
    });
    for (const [line, earlier] of paired) {
      added.delete(line);
      removed.delete(earlier);
      earlierOf.set(line, earlier);
    }
    return paired.map(([line]) => line);
  };
  pairBy(
    (line) => `${String(elementOf(line))} ${wordsOf(line)}`,
    () => true,
  );
  const unique = pairBy(wordsOf, ({ length }) => length === 1);

  // Only of those so far is it certain which earlier line they are, and so whether they have moved.
  const placeOf = new Map(before.map((line, place) => [line, place]));
  const known = after.filter((line) => earlierOf.has(line));
  const stayed = longestRise(known.map((line) => placeOf.get(earlierOf.get(line) as Line) as number));
  const moved = known.filter((_line, index) => !stayed.has(index));
  const renewed = new Set([...unique, ...pairBy(wordsOf, () => true)]);
  for (const line of moved) {
    added.add(line);
    removed.add(earlierOf.get(line) as Line);
  }
  return { added, removed, renewed, moved: new Set(moved) };
}

/** The indexes of a longest increasing subsequence. */
function longestRise(values: number[]): Set<number> {
  const ends: number[] = [];
  const previous = values.map((value, index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return ends[low - 1];
  });
  const rise = new Set<number>();
  for (let index = ends.at(-1); index !== undefined; index = previous[index]) rise.add(index);
  return rise;
}
