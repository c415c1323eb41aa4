import { app } from 'electron';
import { Session } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promiseHooks } from 'node:v8';
import type { Deadline } from '../../../shared/deadline.js';
import { outcomeOf } from '../../../shared/values/outcome.js';
import { previews } from '../../../shared/values/preview.js';
import type { SendCommand } from '../../core/pages/commands.js';
import { RUNTIME_KEY } from '../../core/pages/runtimeProtocol.js';
import { RUNTIME } from '../../core/pages/scripts.js';
import { evaluate, prepare, type Code, type Evaluation, type Inspect } from './evaluate.js';
import { endedByV8, loopStopped, stillRunning } from './executeFailures.js';
import { loops } from './loopGuard.js';

/** A command's own promise is among the first that are made. The rest are those of the caller's code. */
const PROMISES_TO_HOLD = 8;

const runtime = { outcomeOf, previews, loops, handedOver: undefined as unknown };

export async function evaluateInMain(code: Code): Promise<Evaluation> {
  const { deadline, variables, inspect } = code;
  // The console's own `require` is gone after the first `await`, and in every callback, so a real global is needed.
  provide('require', createRequire(join(app.getAppPath(), 'package.json')));
  const prepared = await prepare(code);
  if (variables) prepared.expression = `with (${RUNTIME}.handedOver) {${prepared.expression}\n}`;
  const evaluation = withSession((send) => handingOver(variables, () => evaluate(send, prepared, inspect)), deadline);
  await evaluation.catch(() => {});
  if (prepared.loopsId && loops.disarm(prepared.loopsId)) throw loopStopped(deadline.ms);
  return evaluation.catch((error: unknown) => {
    throw endedByV8(error) ?? error;
  });
}

/** For a value that is at hand, and that no code could name. */
export function inspectInMain<Result>(value: unknown, inspect: Inspect<Result>, deadline: Deadline): Promise<Result> {
  return withSession(async (send) => {
    const evaluation = handingOver(value, () => send('Runtime.evaluate', { expression: `${RUNTIME}.handedOver` }));
    return inspect(send, (await evaluation).result);
  }, deadline);
}

/** A session on this thread has begun to evaluate before `send` returns. */
function handingOver<Result>(value: unknown, send: () => Result): Result {
  runtime.handedOver = value;
  try {
    return send();
  } finally {
    runtime.handedOver = undefined;
  }
}

async function withSession<Result>(work: (send: SendCommand) => Promise<Result>, deadline: Deadline): Promise<Result> {
  provide(Symbol.for(RUNTIME_KEY), runtime);
  const session = new Session();
  session.connect();
  // V8 holds a promise that it awaits weakly. If it collects one, it answers from inside the collector, which is fatal.
  const held: Promise<unknown>[] = [];
  const send = (method: string, params?: object): Promise<unknown> => {
    const room = held.length + PROMISES_TO_HOLD;
    const stopHolding = promiseHooks.onInit((promise) => held.length < room && held.push(promise));
    try {
      return session.post(method, params);
    } finally {
      stopHolding();
    }
  };
  try {
    return await deadline.enforce(work(send as SendCommand), () => stillRunning(deadline.ms));
  } finally {
    session.disconnect();
  }
}

function provide(key: PropertyKey, value: unknown): void {
  if (!(key in globalThis)) Object.defineProperty(globalThis, key, { value, writable: true, configurable: true });
}
