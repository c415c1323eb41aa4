import { decodedMappings } from '@jridgewell/trace-mapping';
import type { Protocol } from 'devtools-protocol';
import { originalPlace, type LoadedMap } from '../../../shared/sourceMapFiles.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import { inFile, type Position, type Script } from '../../core/debugger/script.js';

type Location = Protocol.Debugger.Location;

export interface Found {
  line: number;
  /** The first place on that line in each function that has one, outermost first. */
  locations: Location[];
}

/** What a line of a file has become on one line of the script. */
interface Stretch extends Position {
  lastColumn: number;
}

const END_OF_LINE = 1e6;
const MAX_LINES_TRIED = 200;
const MAX_FUNCTIONS_ON_A_LINE = 4;
const MAX_OPENINGS_TRIED = 16;

/** A logpoint runs before its line. So the next line with code stands for a blank one better than the last does. */
export const distanceOf = (line: number, wanted: number): number =>
  line >= wanted ? line - wanted : (wanted - line) * 4;

/** Where a script can stop for a line of one of its files, or for the nearest line that has code. */
export async function findLocations(
  target: DebugTarget,
  script: Script,
  file: string,
  wanted: number,
): Promise<Found | undefined> {
  const [start, map] = await Promise.all([script.start(), script.map()]);
  if (!start) return undefined;
  const loaded = map?.paths.includes(file) ? map : undefined;
  const beginnings = loaded ? beginningsOfLines(loaded, file) : ownLines(script, start, wanted);
  const lines = [...beginnings.keys()].sort((a, b) => distanceOf(a, wanted) - distanceOf(b, wanted));

  const text = (await target.send('Debugger.getScriptSource', { scriptId: script.id })).scriptSource.split('\n');

  for (const line of lines.slice(0, MAX_LINES_TRIED)) {
    const isOnLine = (location: Location): boolean => {
      const position = inFile(location, start);
      const place = loaded && originalPlace(loaded, position.line, position.column);
      return loaded ? place?.path === file && place.line === line : position.line + 1 === line;
    };
    for (const position of beginnings.get(line) ?? []) {
      const lineNumber = position.line + start.line;
      const from = { scriptId: script.id, lineNumber, columnNumber: position.column };
      const openings = openingsIn(text[lineNumber - script.firstLine] ?? '', position);
      const locations = await firstInEachFunction(target, from, openings, isOnLine);
      if (locations.length === 0) continue;
      const opened = await startOfOpenedFunction(target, locations, { ...from, columnNumber: position.lastColumn });
      return { line, locations: opened ? [...locations, opened] : locations };
    }
  }
  return undefined;
}

/** For each line of the file, its first place on each line of the script. */
function beginningsOfLines({ map, paths }: LoadedMap, file: string): Map<number, Stretch[]> {
  const beginnings = new Map<number, Stretch[]>();
  for (const [line, segments] of decodedMappings(map).entries()) {
    for (const [column, source, originalLine = 0] of segments) {
      if (source === undefined || paths[source] !== file) continue;
      const known = beginnings.get(originalLine + 1) ?? [];
      const last = known.at(-1);
      if (last?.line === line) last.lastColumn = column;
      else beginnings.set(originalLine + 1, [...known, { line, column, lastColumn: column }]);
    }
  }
  return beginnings;
}

function ownLines({ firstLine, lastLine }: Script, start: Position, wanted: number): Map<number, Stretch[]> {
  const last = lastLine - start.line;
  const middle = Math.min(Math.max(wanted - 1, firstLine), last);
  const from = Math.max(firstLine, middle - MAX_LINES_TRIED);
  const count = Math.min(last, middle + MAX_LINES_TRIED) - from + 1;
  return new Map(
    Array.from({ length: count }, (_, step) => [
      from + step + 1,
      [{ line: from + step, column: 0, lastColumn: END_OF_LINE }],
    ]),
  );
}

/** The columns at which a function may begin. */
function openingsIn(text: string, { column, lastColumn }: Stretch): number[] {
  const found = text.slice(column, lastColumn + '=>'.length).matchAll(/=>|\{/g);
  return [...found.take(MAX_OPENINGS_TRIED)].map(({ index }) => column + index);
}

async function firstInEachFunction(
  target: DebugTarget,
  from: Location,
  openings: number[],
  isOnLine: (location: Location) => boolean,
): Promise<Location[]> {
  const end = { scriptId: from.scriptId, lineNumber: from.lineNumber + 1, columnNumber: 0 };
  const possible = async (start: Location, restrictToFunction: boolean): Promise<Location[]> =>
    (await target.send('Debugger.getPossibleBreakpoints', { start, end, restrictToFunction })).locations;

  // Once a CommonJS module's own code has been collected, V8 answers only for a range inside a function that is alive.
  const inside = [from.columnNumber, ...openings].map((columnNumber) => possible({ ...from, columnNumber }, true));
  const all = (await Promise.all([possible(from, false), ...inside])).flat();
  let left = all.filter(isOnLine).sort((a, b) => (a.columnNumber ?? 0) - (b.columnNumber ?? 0));
  const firsts: Location[] = [];
  for (let first = left[0]; first && firsts.length < MAX_FUNCTIONS_ON_A_LINE; first = left[0]) {
    const { scriptId, lineNumber, columnNumber } = first;
    firsts.push({ scriptId, lineNumber, columnNumber });
    const sameFunction = new Set(
      [first, ...(await possible(firsts.at(-1) as Location, true))].map((location) => location.columnNumber),
    );
    left = left.filter((location) => !sameFunction.has(location.columnNumber));
  }
  return firsts;
}

/** In `ipcMain.handle('a', (event) => {`, the statement has long since run. What is meant is the function that it opens. */
async function startOfOpenedFunction(
  target: DebugTarget,
  onLine: Location[],
  lineEnd: Location,
): Promise<Location | undefined> {
  const inSameFunction = async (start: Location): Promise<Location[]> =>
    (await target.send('Debugger.getPossibleBreakpoints', { start, restrictToFunction: true })).locations;
  const [next] = await inSameFunction(lineEnd).catch(() => []);
  if (!next) return undefined;
  const { scriptId, lineNumber, columnNumber } = next;
  const known = (await Promise.all(onLine.map(inSameFunction))).flat();
  const isKnown = known.some(
    (location) => location.lineNumber === lineNumber && location.columnNumber === columnNumber,
  );
  return isKnown ? undefined : { scriptId, lineNumber, columnNumber };
}
