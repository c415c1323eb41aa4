// What the harness must know of code that a caller has sent.
import type { Node } from '@babel/types';
import { spanOf, Tree, type Span } from './tree.js';
import { isShorthand, variablesOf } from './variables.js';

export interface Loop {
  /** With its labels. */
  whole: Span;
  body: Span;
  depth: number;
}

const LOOP = /^(?:For|ForIn|ForOf|While|DoWhile)Statement$/;

/** None if the script does not compile. */
export function loopsIn(script: string): Loop[] {
  const tree = Tree.of(script, { sourceType: 'script', errorRecovery: false });
  if (!tree) return [];
  return tree.nodes
    .filter(({ type }) => LOOP.test(type))
    .map((loop) => {
      const lineage = [loop, ...tree.ancestorsOf(loop)];
      const whole = lineage.find((_, index) => lineage[index + 1]?.type !== 'LabeledStatement') as Node;
      return { whole: spanOf(whole), body: spanOf((loop as { body: Node }).body), depth: lineage.length };
    });
}

export interface FreeName extends Span {
  name: string;
  isShorthand: boolean;
}

/** Each place at which an expression names a variable from outside, in order. */
export function freeNamesIn(expression: string): FreeName[] {
  const tree = Tree.of(`(${expression}\n)`);
  if (!tree) return [];
  return variablesOf(tree)
    .free.map((node) => {
      const { start, end } = spanOf(node);
      return { name: node.name, start: start - 1, end: end - 1, isShorthand: isShorthand(tree, node) };
    })
    .sort((a, b) => a.start - b.start);
}
