// Puts a check into each loop of a caller's code. V8's own timeout would also end the app's functions that it has called.
import { RUNTIME } from '../../core/pages/scripts.js';
import { parserHere } from '../syntax/syntax.js';
import type { Span } from '../syntax/tree.js';
import { scriptNameOf } from './loopGuard.js';

const MAY_LOOP = /\b(?:for|while)\b/;

/** The script with its checks, on the same lines. Undefined if it has no loop, or does not compile. */
export async function withLoopChecks(script: string, id: string): Promise<string | undefined> {
  // V8 reports a mistake, at its true place.
  const loops = MAY_LOOP.test(script) ? (await parserHere()).loopsIn(script) : [];
  if (loops.length === 0) return undefined;
  const check = `{if(--$left<0)$left=$stride=${RUNTIME}.loops.check(${JSON.stringify(id)},$stride);`;
  // At one place, what closes goes before what opens, inner closings first and outer openings first.
  const insertions: { at: number; rank: number; text: string }[] = [];
  const wrap = ({ start, end }: Span, opening: string, depth: number): unknown =>
    insertions.push({ at: start, rank: depth, text: opening }, { at: end, rank: -depth, text: '}' });
  for (const { whole, body, depth } of loops) {
    wrap(whole, '{let $left=0,$stride=0;', 2 * depth);
    wrap(body, check, 2 * depth + 1);
  }

  insertions.sort((a, b) => a.at - b.at || a.rank - b.rank);
  const pieces = insertions.map(({ at, text }, index) => script.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return `${pieces.join('')}${script.slice(insertions.at(-1)?.at)}\n//# sourceURL=${scriptNameOf(id)}`;
}
