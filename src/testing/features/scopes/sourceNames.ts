// Which of a closure's variables is which of the source's.
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import { mainTarget } from '../debug/mainTarget.js';
import { pageTarget } from '../debug/pageTarget.js';
import { sourceVariables, type SourceVariable } from '../debug/sourceVariables.js';
import { shapeOf } from '../signatures/readHandler.js';
import { endOf } from '../signatures/writtenPlace.js';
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
  if (!location || (!page && !places.main.withId(location.scriptId)?.map)) return [];
  const target = page ? pageTarget(page) : mainTarget();
  await target.enable();
  const script = target.scripts.get(location.scriptId);
  const shape = await shapeOf(text);
  if (!script || !shape) return [];
  const { line, column } = endOf(shape.leadToParameter ?? shape.leadToBody, location);
  const inside = { scriptId: script.id, lineNumber: line - 1, columnNumber: column - 1 };
  const [variables = []] = await sourceVariables(target, script, [inside], 'around');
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
