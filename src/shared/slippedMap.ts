// A plugin that rewrites code and gives no map of its own leaves a map of the wrong lines. That shows, since many of the
// map's places then lie past the end of their line, in the source or in the code that was made from it.
import { decodedMappings, type TraceMap } from '@jridgewell/trace-mapping';

const LINES_AROUND = 10;
const SEGMENTS_A_LINE = 100;
/** A true map has hardly any, and one whose lines have slipped has about half. */
const MAX_SHARE_PAST_THE_END = 0.2;

type Lengths = Uint32Array | undefined;

const measure = (text?: string | null): Lengths =>
  text ? Uint32Array.from(text.split(/\r\n?|\n/), ({ length }) => length) : undefined;

/** Of the texts that a map is between, as far as those are known. */
export class LineLengths {
  readonly ofCode: Lengths;
  private readonly measured: Lengths[] = [];

  constructor(
    code: string | undefined,
    private sources: readonly (string | null)[] = [],
  ) {
    this.ofCode = measure(code);
  }

  ofSource(index: number): Lengths {
    return (this.measured[index] ??= measure(this.sources[index]));
  }

  /** Lets go of the sources' texts. Any that has not been asked for is then unknown. */
  dropTexts(): void {
    this.sources = [];
  }
}

const isPastTheEnd = (lengths: Lengths, line: number, column: number): boolean =>
  lengths !== undefined && column > (lengths[line] ?? -2) + 1;

/** Whether the map is wrong about this source, near this line of the code. Both count from 0. */
export function hasSlipped(map: TraceMap, lengths: LineLengths, line: number, source: number): boolean {
  const first = Math.max(0, line - LINES_AROUND);
  const near = decodedMappings(map).slice(first, line + LINES_AROUND + 1);
  const [named, overrun] = [new Set<number>(), new Set<number>()];
  for (const [offset, segments] of near.entries()) {
    for (const [column, from, sourceLine = 0, sourceColumn = 0] of segments.slice(0, SEGMENTS_A_LINE)) {
      if (from !== source) continue;
      named.add(sourceLine);
      const isWrong =
        isPastTheEnd(lengths.ofSource(source), sourceLine, sourceColumn) ||
        isPastTheEnd(lengths.ofCode, first + offset, column);
      if (isWrong) overrun.add(sourceLine);
    }
  }
  return overrun.size > 1 && overrun.size >= MAX_SHARE_PAST_THE_END * named.size;
}
