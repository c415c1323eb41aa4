import type { Protocol } from 'devtools-protocol';
import { Script } from 'node:vm';
import type { Deadline } from '../../../shared/deadline.js';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { isJsonObject, type Json } from '../../../shared/values/json.js';
import { outcomeOf, type Outcome } from '../../../shared/values/outcome.js';
import { resultOf } from '../../core/debugger/remoteResult.js';
import type { SendCommand } from '../../core/pages/commands.js';
import { RUNTIME } from '../../core/pages/scripts.js';
import { withLoopChecks } from './loopChecks.js';
import { scriptNameOf } from './loopGuard.js';

export type Evaluation = Outcome | { kind: 'syntax-error'; message: string; line: number; column: number };

/** Looks at a value through the protocol, in place of encoding it. */
export type Inspect<Result = unknown> = (send: SendCommand, value: Protocol.Runtime.RemoteObject) => Promise<Result>;

export interface Code {
  js: string;
  deadline: Deadline;
  inspect?: Inspect;
  /** In the main process: an object whose members the code sees as variables. */
  variables?: object;
}

const ENCODE_RESULT = `async function () {
  'use strict';
  try { return ${RUNTIME}.outcomeOf('value', await this); }
  catch (error) { return ${RUNTIME}.outcomeOf('threw', error); }
}`;
const ENCODE_THROWN = `async function () { 'use strict'; return ${RUNTIME}.outcomeOf('threw', this); }`;

/** Code as it is sent to V8. With `loopsId`, it has armed the checks in its loops, which the sender must disarm. */
export interface Prepared {
  expression: string;
  loopsId?: string;
}

/** `firstLine` runs before the code, and is left out of the line numbers that are reported. */
export async function prepare({ js, deadline }: Code, firstLine = ''): Promise<Prepared> {
  // A directive counts only at the very start.
  const strict = /^\s*(['"])use strict\1/.test(js) ? "'use strict'; void 0;" : '';
  const [prologue, script] = isObjectLiteral(js) ? [firstLine, `(\n${js}\n)`] : [strict + firstLine, `\n${js}`];
  const loopsId = uniqueId();
  const checked = await withLoopChecks(script, loopsId);
  if (!checked) return { expression: prologue + script };
  const arm = `${RUNTIME}.loops.arm(${JSON.stringify(loopsId)}, ${Math.ceil(deadline.remaining)});`;
  return { expression: prologue + arm + checked, loopsId };
}

/** Runs code as the DevTools console does, in a page or in the main process. Protocol errors pass through. */
export async function evaluate(send: SendCommand, { expression }: Prepared, inspect?: Inspect): Promise<Evaluation> {
  const objectGroup = uniqueId();
  try {
    const { result, exceptionDetails } = await send('Runtime.evaluate', {
      expression,
      replMode: true,
      includeCommandLineAPI: true,
      objectGroup,
    });
    if (exceptionDetails && isCompileError(exceptionDetails)) {
      const { exception, lineNumber, columnNumber } = exceptionDetails;
      return {
        kind: 'syntax-error',
        message: exception?.description ?? '',
        line: lineNumber,
        column: columnNumber + 1,
      };
    }

    if (inspect && !exceptionDetails) return { kind: 'value', value: (await inspect(send, result)) as Json };
    const remote = exceptionDetails?.exception ?? result;
    if (!remote.objectId) return JSON.parse(outcomeOf(exceptionDetails ? 'threw' : 'value', primitiveOf(remote)));
    // In two steps, so that the object group holds the promise. V8 could collect one that it merely awaits.
    const { result: encoding } = await send('Runtime.callFunctionOn', {
      objectId: remote.objectId,
      functionDeclaration: exceptionDetails ? ENCODE_THROWN : ENCODE_RESULT,
    });
    const encoded = await send('Runtime.awaitPromise', { promiseObjectId: encoding.objectId as string });
    return withOwnStack(JSON.parse(resultOf(encoded).value as string));
  } finally {
    send('Runtime.releaseObjectGroup', { objectGroup }).catch(() => {});
  }
}

/** Drops the harness's frames below the caller's code, and counts lines as the caller wrote them. */
function withOwnStack(result: Evaluation): Evaluation {
  if (result.kind !== 'threw' || !isJsonObject(result.error) || typeof result.error.stack !== 'string') return result;
  const stack = result.error.stack
    .replace(/\n +at [^\n]*\(node:inspector:.*/s, '')
    .replace(new RegExp(`${scriptNameOf('')}[\\w-]+`, 'g'), '<anonymous>')
    .replace(/(?<=(?:at |\()<anonymous>:)\d+/g, (line) => String(Number(line) - 1));
  return { ...result, error: { ...result.error, stack } };
}

/** The console reads `{ a: 1 }` as an object, where a script would read a block. */
function isObjectLiteral(js: string): boolean {
  const isBraced = js.trimStart().startsWith('{') && js.trimEnd().endsWith('}');
  return isBraced && orUndefined(() => new Script(`async () => (${js}\n)`)) !== undefined;
}

/** A SyntaxError from running code, such as that of `JSON.parse`, has frames of that code. One from compiling has none. */
function isCompileError({ exception }: Protocol.Runtime.ExceptionDetails): boolean {
  const topFrame = /^ {4}at .*/m.exec(exception?.description ?? '')?.[0];
  return exception?.className === 'SyntaxError' && (!topFrame || topFrame.includes('node:inspector'));
}

function primitiveOf({ type, value, unserializableValue }: Protocol.Runtime.RemoteObject): unknown {
  if (unserializableValue === undefined) return value;
  return type === 'bigint' ? BigInt(unserializableValue.slice(0, -1)) : Number(unserializableValue);
}
