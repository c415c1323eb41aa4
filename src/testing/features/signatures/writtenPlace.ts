import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RunningScript } from '../../core/sourceMaps/runningScript.js';
import type { Shape } from '../syntax/functionShape.js';
import type { Position } from '../syntax/sourceFile.js';
import type { FunctionPlace } from '../syntax/writtenFunction.js';

export type WrittenPlace = Omit<FunctionPlace, 'parameters'>;

/** Where a place in a running script was written. Undefined if that is not in a file of the app's own. */
export function writtenPlaceOf(script: RunningScript | undefined, at: Position): WrittenPlace | undefined {
  if (!script) return undefined;
  const { path, digest, loadedAfter, map } = script;
  const mapped = map?.placeOf(at.line, at.column);
  if (!map || !mapped) {
    // Node blanks out the types of a TypeScript file, which changes its text and leaves each place where it was.
    const file = digest && !/\.[cm]?ts$/.test(path) ? { path, digest } : { path, unchangedSince: loadedAfter };
    return { file, line: at.line, column: at.column, isMapped: false };
  }
  const source = map.sources.find((each) => each.path === mapped.path);
  if (!source || !isAbsolute(source.path)) return undefined;
  const file = { ...source, unchangedSince: script.mappedAt };
  return { file, line: mapped.line, column: mapped.column ?? 1, isMapped: true };
}

/** Where this text ends, if it begins at `from`. */
export function endOf(text: string, from: Position): Position {
  const lines = text.split('\n');
  const { length } = lines.at(-1) as string;
  return { line: from.line + lines.length - 1, column: length + (lines.length > 1 ? 1 : from.column) };
}

/**
 * The same for a function. Some maps have nothing for its start, which then leads to what comes before it, perhaps the
 * function around it. So only a token that has a mapping of its own counts.
 */
export function writtenPlaceOfFunction(
  script: RunningScript | undefined,
  start: Position,
  { leadToParameter = '', leadToBody }: Shape,
): WrittenPlace | undefined {
  const hasOwnMapping = (lead: string): boolean => {
    const { line, column } = endOf(lead, start);
    const [here, before] = [column, column - 1].map((each) => script?.map?.placeOf(line, each));
    return here !== undefined && !isDeepStrictEqual(here, before);
  };
  const lead = [leadToParameter, '', leadToBody].find(hasOwnMapping);
  const place = writtenPlaceOf(script, endOf(lead ?? '', start));
  return place && lead !== undefined ? { ...place, isIn: lead === leadToBody ? 'body' : 'head' } : place;
}
