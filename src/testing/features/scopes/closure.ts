// A handler's closure, for a caller's code to read. V8 evaluates in a closure only while it is paused there.
import { advice, mention } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import type { Context } from '../../core/routing/route.js';
import type { Closure } from '../execute/setup.js';
import { internalsOf, type CapturedScope } from '../signatures/functionInternals.js';
import { behindWrappers, registeredFor } from './handlers.js';
import { heldVariables } from './sourceNames.js';

/** V8 gives only copies of scopes, so each read takes new ones. A loop that reads this often gets them at intervals. */
const EXACT_READS = 200;
const LATER_COPY_EVERY_MS = 50;
const READ_ONLY = 'is a variable of the closure, which can be read but not assigned';

export async function closureOf(channel: string, context: Context): Promise<Closure> {
  const fn = await behindWrappers((await registeredFor(channel, context))[0], context);
  const { location, scopes } = internalsOf(fn);
  const text = Function.prototype.toString.call(fn);
  const names = scopes.map(({ object }) => new Set(Object.keys(object)));
  const held = await heldVariables(context, undefined, { text, location }, names);

  const current = freshScopes(fn);
  const variables = Object.create(null) as object;
  const define = (name: string, get: () => unknown): void => {
    const set = (): never => {
      throw new TypeError(`${name} ${READ_ONLY}.`);
    };
    if (!Object.hasOwn(variables, name)) Object.defineProperty(variables, name, { get, set });
  };
  for (const { name, built, member, depth } of held) {
    if (!built) continue;
    define(name, () => {
      // Under that name, the closure may have a variable of another module.
      if (depth === undefined) throw new ReferenceError(`${name} is not defined`);
      const value = current()[depth]?.object[built];
      return member ? (value as Record<string, unknown>)[member] : value;
    });
  }
  for (const [depth, inScope] of names.entries())
    for (const name of inScope) define(name, () => current()[depth]?.object[name]);

  return {
    variables,
    adviceOn(message) {
      if (message.includes(READ_ONLY))
        return "Change the object that it holds, or call a function of the app's that assigns it.";
      if (!message.endsWith(' is not defined')) return undefined;
      return advice`A closure keeps only the variables that some function uses. ${mention('POST /debug/scopes', {}, { channel })} lists them.`;
    },
  };
}

function freshScopes(fn: object): () => CapturedScope[] {
  let reads = 0;
  let copy = { scopes: [] as CapturedScope[], at: -Infinity };
  return () => {
    if (++reads <= EXACT_READS || now() - copy.at > LATER_COPY_EVERY_MS)
      copy = { scopes: internalsOf(fn).scopes, at: now() };
    return copy.scopes;
  };
}
