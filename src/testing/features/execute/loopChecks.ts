// Puts a check into each loop of a caller's code. V8's own timeout would also end the app's functions that it has called.
import { parse, type AnyNode } from 'acorn';
import { ancestor } from 'acorn-walk';
import { orUndefined } from '../../../shared/orUndefined.js';
import { RUNTIME } from '../../core/pages/scripts.js';
import { scriptNameOf } from './loopGuard.js';

const MAY_LOOP = /\b(?:for|while)\b/;
const LOOPS = ['ForStatement', 'ForInStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement'];

/** The script with its checks, on the same lines. Undefined if it has no loop, or does not compile. */
export function withLoopChecks(script: string, id: string): string | undefined {
  // V8 reports a mistake, at its true place.
  const tree =
    MAY_LOOP.test(script) &&
    orUndefined(() => parse(script, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true }));
  if (!tree) return undefined;
  const check = `{if(--$left<0)$left=$stride=${RUNTIME}.loops.check(${JSON.stringify(id)},$stride);`;
  // At one place, what closes goes before what opens, inner closings first and outer openings first.
  const insertions: { at: number; rank: number; text: string }[] = [];
  const wrap = ({ start, end }: AnyNode, opening: string, depth: number): unknown =>
    insertions.push({ at: start, rank: depth, text: opening }, { at: end, rank: -depth, text: '}' });
  const visit = (loop: AnyNode & { body: AnyNode }, _state: unknown, lineage: AnyNode[]): void => {
    // A label must stay next to its loop.
    const outside = lineage.findLastIndex((node) => node !== loop && node.type !== 'LabeledStatement');
    wrap(lineage[outside + 1] as AnyNode, '{let $left=0,$stride=0;', 2 * lineage.length);
    wrap(loop.body, check, 2 * lineage.length + 1);
  };
  ancestor(tree, Object.fromEntries(LOOPS.map((type) => [type, visit])));
  if (insertions.length === 0) return undefined;

  insertions.sort((a, b) => a.at - b.at || a.rank - b.rank);
  const pieces = insertions.map(({ at, text }, index) => script.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return `${pieces.join('')}${script.slice(insertions.at(-1)?.at)}\n//# sourceURL=${scriptNameOf(id)}`;
}
