// Which of a closure's variables is which of the source's.
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import type { RunningScript } from '../../core/sourceMaps/runningScript.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import { mainTarget } from '../../core/debugger/mainTarget.js';
import { pageTarget } from '../../core/debugger/pageTarget.js';
import { sourceVariables } from '../debug/sourceVariables.js';
import { shapeOf } from '../signatures/readHandler.js';
import { endOf, writtenPlaceOf } from '../signatures/writtenPlace.js';
import type { SourceVariable } from '../syntax/builtNames.js';
import type { Position } from '../syntax/sourceFile.js';
import { inParserThread } from '../syntax/syntax.js';
import type { Captured } from './captured.js';

export interface HeldVariable extends SourceVariable {
  /** Which scope has it, from the innermost. Undefined if none does, or if that is not sure. */
  depth?: number;
}

/** The source's variables around a function in this page, or else in main. `scopes` has the names in each of V8's. */
export async function heldVariables(
  { places }: Core,
  page: Page | undefined,
  { text, location }: Pick<Captured, 'text' | 'location'>,
  scopes: Set<string>[],
): Promise<HeldVariable[]> {
  const shape = await shapeOf(text);
  if (!location || !shape) return [];
  const inside = endOf(shape.leadToParameter ?? shape.leadToBody, location);
  const variables =
    (page ? undefined : await fromFiles(places.main.withId(location.scriptId), inside)) ??
    (await fromDebugger(page ? pageTarget(page) : mainTarget(), location.scriptId, inside));
  const namesakes = Map.groupBy(
    variables.filter(({ isCaptured, member }) => isCaptured && !member),
    ({ built }) => built,
  );

  const depthOf = (variable: SourceVariable): number | undefined => {
    const { built, member, isUsed } = variable;
    const depths = scopes.flatMap((names, depth) => (built && names.has(built) ? depth : []));
    if (member) return depths.at(-1);
    if (isUsed) return depths[0];
    // A minifier gives one name to many. They pair up in order, unless V8 has dropped one and there is no telling which.
    const rivals = namesakes.get(built) ?? [];
    return rivals.length <= depths.length ? depths[rivals.indexOf(variable)] : undefined;
  };
  return variables.map((variable) => ({ ...variable, depth: depthOf(variable) }));
}

/** Undefined if the files on disk are not those of the running code. This way, a large map is read in the other thread. */
async function fromFiles(script: RunningScript | undefined, inside: Position): Promise<SourceVariable[] | undefined> {
  if (!script?.map) return [];
  const { path, digest, map } = script;
  const place = writtenPlaceOf(script, inside);
  if (!place?.isMapped || !digest) return undefined;
  const sourceIndex = map.paths.indexOf(place.file.path);
  const built = { source: place.file, built: { path, digest }, mappings: map.mappings, sourceIndex };
  return inParserThread('builtNamesAt', built, place, 'around');
}

async function fromDebugger(
  target: DebugTarget,
  scriptId: string,
  { line, column }: Position,
): Promise<SourceVariable[]> {
  await target.enable();
  const script = target.scripts.get(scriptId);
  const location = { scriptId, lineNumber: line - 1, columnNumber: column - 1 };
  return (script && (await sourceVariables(target, script, [location], 'around'))[0]) ?? [];
}
