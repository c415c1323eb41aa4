import type { Node } from '@babel/types';
import type { Position, SourceFile } from './sourceFile.js';
import { holds, spanOf, type Tree } from './tree.js';
import { isShorthand, nameIn, variablesOf, type Variable } from './variables.js';
import { functionAround } from './writtenFunction.js';

const MAX_MENTIONS = 12;

export interface Mention extends Position {
  isShorthand: boolean;
  /** The `name` of a `.name` that follows it. */
  member?: string;
}

export interface VisibleVariable {
  name: string;
  /** For an import of one export: that export's name. */
  imported?: string;
  /** V8 may keep it for inner functions. */
  isCaptured: boolean;
  /** The function at that place names it. */
  isUsed: boolean;
  mentions: Mention[];
}

/**
 * The variables around a place, innermost first, with those that an inner one hides. For `around`, the place is
 * inside a function, whose own variables are left out.
 */
export function variablesAt(file: SourceFile, at: Position, which: 'at' | 'around'): VisibleVariable[] {
  const { tree } = file;
  if (!tree) return [];
  const offset = file.offsetOf(at);
  const fn = which === 'around' ? functionAround(tree, offset) : undefined;
  // A statement that begins with a function, or is one, runs outside it.
  const isOwn = (node: Node): boolean =>
    fn ? node === fn || tree.ancestorsOf(node).includes(fn) : isDeclaredAt(node, offset);
  return variablesOf(tree)
    .scopesAt(offset)
    .filter(({ node }) => !isOwn(node))
    .flatMap(({ variables }) => Array.from(variables.values(), (variable) => describe(tree, variable, fn)));
}

const isDeclaredAt = (node: Node, offset: number): boolean =>
  node.type.includes('Function') && spanOf(node).start === offset;

function describe(tree: Tree, { name, imported, scope, uses }: Variable, fn: Node | undefined): VisibleVariable {
  const mentions = uses.slice(0, MAX_MENTIONS).map(({ node }) => {
    const parent = tree.parentOf(node);
    const { line = 0, column = 0 } = node.loc?.start ?? {};
    const member = parent && 'property' in parent && parent.property !== node ? nameIn(parent.property) : undefined;
    return { line, column: column + 1, isShorthand: isShorthand(tree, node), member };
  });
  return {
    name,
    imported,
    isCaptured: !scope.outer || uses.some((use) => use.scope.owner !== scope.owner),
    isUsed: fn !== undefined && uses.some(({ node }) => holds(fn, spanOf(node).start)),
    mentions,
  };
}
