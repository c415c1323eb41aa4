// What V8 knows of a function in the main process, and no code can ask. None of it needs the debugger to be on.
import type { Debugger, Runtime, Session } from 'node:inspector';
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
const box: { value?: unknown } = {};
let connection: { session: Session; objectId?: string } | undefined;

export function internalsOf(fn: object): Internals {
  const { objectId } = (connection ??= connect());
  const callOnBox = (functionDeclaration: string, args: Runtime.CallArgument[] = []): Runtime.RemoteObject =>
    post<Runtime.CallFunctionOnReturnType>('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration,
      arguments: args,
      objectGroup: GROUP,
    }).result;
  try {
    box.value = fn;
    const { internalProperties = [] } = post<Runtime.GetPropertiesReturnType>('Runtime.getProperties', {
      objectId: callOnBox('function () { return this.value; }').objectId,
      ownProperties: true,
    });
    const field = (name: string): Runtime.RemoteObject | undefined =>
      internalProperties.find((property) => property.name === name)?.value;
    callOnBox(
      'function (...values) { this.value = values; }',
      FIELDS.map((name) => ({ objectId: field(name)?.objectId })),
    );
    const [bound, proxied, boundThis, boundArgs, scopes = []] = box.value as [
      ...[unknown, unknown, unknown],
      unknown[]?,
      CapturedScope[]?,
    ];
    return {
      location: locationIn(field('[[FunctionLocation]]')?.value),
      target: bound ?? proxied,
      boundThis,
      boundArgs,
      // V8's lists have no prototype.
      scopes: Array.from(scopes).filter(({ description }) => description !== 'Global'),
    };
  } finally {
    box.value = undefined;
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
  connection?.session.post(method, params, (error, result) => (answer = { error, result }));
  if (!answer?.result) throw answer?.error ?? new Error(`V8 has not answered ${method}.`);
  return answer.result as Result;
}

/** For the rest of this turn of the event loop. */
function connect(): NonNullable<typeof connection> {
  const session = new (process.getBuiltinModule('node:inspector').Session)();
  session.connect();
  connection = { session };
  setImmediate(() => {
    session.disconnect();
    connection = undefined;
  });
  Reflect.set(globalThis, Symbol.for(BOX_KEY), box);
  const expression = `globalThis[Symbol.for('${BOX_KEY}')]`;
  const { objectId } = post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression }).result;
  Reflect.deleteProperty(globalThis, Symbol.for(BOX_KEY));
  return { session, objectId };
}
