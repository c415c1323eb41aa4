// What V8 knows of a function in the main process, and no code can ask. None of it needs the debugger to be on.
import type { Debugger, Runtime, Session } from 'node:inspector';
import { batched } from '../syntax/batched.js';
import type { Position } from '../syntax/sourceFile.js';

export interface CapturedScope {
  /** Such as `Closure (register)` or `Module`. */
  description: string;
  /** A copy of its variables. */
  object: Record<string, unknown>;
}

export interface Internals {
  /** Undefined for native code, a bound function and a Proxy. */
  location?: Position & { scriptId: string };
  /** What a bound function or a Proxy stands for. */
  target?: unknown;
  boundThis?: unknown;
  boundArgs?: unknown[];
  /** Innermost first, without the global one. */
  scopes: CapturedScope[];
}

const BOX_KEY = 'electron-dev-harness.box';
const GROUP = 'internals';
const FIELDS = ['[[TargetFunction]]', '[[Target]]', '[[BoundThis]]', '[[BoundArgs]]', '[[Scopes]]'];

/** Values pass through it between this code and the protocol. */
const box: unknown[] = [];
let session: Session | undefined;

export const internalsOf = (fn: object): Internals => internalsOfAll([fn])[0] as Internals;

/** For a reader of many functions. Each then takes one command of the protocol, and not four. */
export const internalsSoon = batched(internalsOfAll);

function internalsOfAll(functions: object[]): Internals[] {
  const propertiesOf = (id?: string): Runtime.GetPropertiesReturnType =>
    post('Runtime.getProperties', { objectId: id, ownProperties: true });
  try {
    box.push(...functions);
    const objectId = idOfBox();
    const opened = propertiesOf(objectId)
      .result.slice(0, functions.length)
      .map(({ value }) => propertiesOf(value?.objectId).internalProperties ?? [])
      .map((fields) => new Map(fields.map(({ name, value }) => [name, value])));
    post('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: 'function (...values) { this.splice(0, Infinity, ...values); }',
      arguments: opened.flatMap((fields) => FIELDS.map((name) => ({ objectId: fields.get(name)?.objectId }))),
    });
    return opened.map((fields) => {
      const [bound, proxied, boundThis, boundArgs, scopes = []] = box.splice(0, FIELDS.length) as [
        ...[unknown, unknown, unknown],
        unknown[]?,
        CapturedScope[]?,
      ];
      return {
        location: locationIn(fields.get('[[FunctionLocation]]')?.value),
        target: bound ?? proxied,
        boundThis,
        boundArgs,
        // V8's lists have no prototype.
        scopes: Array.from(scopes).filter(({ description }) => description !== 'Global'),
      };
    });
  } finally {
    box.length = 0;
    post('Runtime.releaseObjectGroup', { objectGroup: GROUP });
  }
}

/** From the protocol's form, which counts from 0. */
export function locationIn(value: unknown): Internals['location'] {
  const at = value as Required<Debugger.Location> | undefined;
  return at && { scriptId: at.scriptId, line: at.lineNumber + 1, column: at.columnNumber + 1 };
}

/** A session on this thread answers before `post` returns. */
function post<Result>(method: string, params: object): Result {
  let answer: { error: Error | null; result?: object } | undefined;
  (session ??= connect()).post(method, params, (error, result) => (answer = { error, result }));
  if (!answer?.result) throw answer?.error ?? new Error(`V8 has not answered ${method}.`);
  return answer.result as Result;
}

/** For the rest of this turn of the event loop. */
function connect(): Session {
  const made = new (process.getBuiltinModule('node:inspector').Session)();
  made.connect();
  setImmediate(() => {
    made.disconnect();
    session = undefined;
  });
  return made;
}

function idOfBox(): string | undefined {
  Reflect.set(globalThis, Symbol.for(BOX_KEY), box);
  const expression = `globalThis[Symbol.for('${BOX_KEY}')]`;
  const { result } = post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression, objectGroup: GROUP });
  Reflect.deleteProperty(globalThis, Symbol.for(BOX_KEY));
  return result.objectId;
}
