// Finds the function that a call in a closure would reach, and runs none of the app's code to do so.
import { types } from 'node:util';
import { orUndefined } from '../../../shared/orUndefined.js';
import type { Forward, Step } from '../syntax/functionShape.js';
import type { CapturedScope } from './functionInternals.js';

export interface Callee {
  fn: object;
  /** Its `this`. */
  receiver: unknown;
  /** It was handed to the code that made the caller, and is no fixed helper, such as a logger. */
  isGiven: boolean;
}

export function calleeOf({ root, steps }: Forward, scopes: CapturedScope[], self: unknown): Callee | undefined {
  const depthOf = (name: string): number => scopes.findIndex(({ object }) => Object.hasOwn(object, name));
  const variable = (name: string): unknown => memberOf(scopes[depthOf(name)]?.object, name);
  const take = (object: unknown, step: Step): unknown => {
    if ('key' in step) return memberOf(object, step.key);
    const key = variable(step.variable);
    if (step.inMap) return types.isMap(object) ? Map.prototype.get.call(object, key) : undefined;
    return typeof key === 'string' || typeof key === 'number' ? memberOf(object, key) : undefined;
  };

  let receiver: unknown;
  let fn = root === 'this' ? self : variable(root);
  for (const step of steps) [receiver, fn] = [fn, take(fn, step)];
  if (typeof fn !== 'function') return undefined;
  const isGiven =
    steps.some((step) => 'variable' in step) ||
    (root !== 'this' && depthOf(root) < scopes.length - 1) ||
    (steps.length === 0 && memberOf(fn, 'name') !== root);
  return { fn, receiver, isGiven };
}

/** Undefined behind a getter or a Proxy. */
function memberOf(object: unknown, key: PropertyKey): unknown {
  if (Object(object) !== object || types.isProxy(object)) return undefined;
  const own = orUndefined(() => Object.getOwnPropertyDescriptor(object, key));
  return own ? own.value : memberOf(Object.getPrototypeOf(object), key);
}
