import type { Protocol } from 'devtools-protocol';
import type { SourceVariable } from '../syntax/builtNames.js';
import type { FreeName } from '../syntax/callersCode.js';
import { inParserThread } from '../syntax/syntax.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import type { Script } from '../../core/debugger/script.js';
import { sourceVariables } from './sourceVariables.js';

const NAMES = '$sourceNames';

/** An expression in the source's names, as it must be at each of these locations of the running code. */
export async function builtExpressions(
  target: DebugTarget,
  script: Script,
  locations: Protocol.Debugger.Location[],
  expression: string,
): Promise<string[]> {
  const lists = await sourceVariables(target, script, locations, 'at');
  const all = lists.flat();
  const free = all.length > 0 ? await inParserThread('freeNamesIn', expression) : [];
  const namesOnLine = new Set(all.map(({ name }) => name));
  return lists.map((variables) => rewrite(expression, free, (name) => readerOf(name, variables, namesOnLine)));
}

/** The body of a function that reads this variable. Undefined if its name will do as it is. */
function readerOf(name: string, variables: SourceVariable[], namesOnLine: Set<string>): string | undefined {
  const index = variables.findIndex((variable) => variable.name === name);
  const { built, member } = variables[index] ?? {};
  const fail = (cause: string): string => `throw new ReferenceError(${JSON.stringify(`${name} ${cause}`)});`;
  // A minifier gives one name to many variables. To read the wrong one would be worse than to read none.
  const rivals = built ? variables.slice(0, index) : namesOnLine.has(name) ? variables : [];
  if (rivals.some((rival) => rival.built === (built ?? name) && !rival.member))
    return fail(index < 0 ? 'is not defined' : 'is out of reach here in the built code');
  if (!built || (built === name && !member)) return undefined;
  return `try { return ${member ? `${built}.${member}` : built}; } catch { ${fail('is not defined')} }`;
}

/** The readers stand outside the expression, where none of its own parameters can hide a built name. */
function rewrite(expression: string, free: FreeName[], readerFor: (name: string) => string | undefined): string {
  const getters = new Map<string, string>();
  let text = '';
  let from = 0;
  for (const { name, start, end, isShorthand } of free) {
    const reader = readerFor(name);
    if (!reader) continue;
    getters.set(name, `get ${name}() { ${reader} }`);
    text += `${expression.slice(from, start)}${isShorthand ? `${name}: ` : ''}${NAMES}.${name}`;
    from = end;
  }
  if (getters.size === 0) return expression;
  return `((${NAMES}) => (${text}${expression.slice(from)}\n))({ ${[...getters.values()].join()} })`;
}
