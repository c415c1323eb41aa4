import { app } from 'electron';
import { Session } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Deadline } from '../deadline.js';
import type { SendCommand } from '../pages/devtoolsSession.js';
import { RUNTIME_KEY } from '../pages/runtimeProtocol.js';
import { RUNTIME } from '../pages/scripts.js';
import type { Json } from '../values/json.js';
import { outcomeOf } from '../values/outcome.js';
import { snapshots } from '../values/snapshot.js';
import { evaluate, type Code, type Evaluation, type Inspect } from './evaluate.js';
import { endedByV8, stillRunning } from './executeFailures.js';

const runtime = { outcomeOf, snapshots, handedOver: undefined as unknown };

export async function evaluateInMain(code: Code): Promise<Evaluation> {
  const { deadline } = code;
  // The console's own `require` is gone after the first `await`, and in every callback, so a real global is needed.
  provide('require', createRequire(join(app.getAppPath(), 'package.json')));
  try {
    return await withSession((send) => evaluate(send, code), deadline);
  } catch (error) {
    throw endedByV8(error, deadline) ?? error;
  }
}

/** For a value that is at hand, and that no code could name. */
export function inspectInMain(value: unknown, inspect: Inspect, deadline: Deadline): Promise<Json> {
  return withSession(async (send) => {
    runtime.handedOver = value;
    const evaluation = send('Runtime.evaluate', { expression: `${RUNTIME}.handedOver` });
    runtime.handedOver = undefined;
    return inspect(send, (await evaluation).result);
  }, deadline);
}

async function withSession<Result>(work: (send: SendCommand) => Promise<Result>, deadline: Deadline): Promise<Result> {
  provide(Symbol.for(RUNTIME_KEY), runtime);
  const session = new Session();
  session.connect();
  try {
    return await deadline.race(work(session.post.bind(session) as SendCommand), () => {
      throw stillRunning(deadline.ms);
    });
  } finally {
    session.disconnect();
  }
}

function provide(key: PropertyKey, value: unknown): void {
  if (!(key in globalThis)) Object.defineProperty(globalThis, key, { value, writable: true, configurable: true });
}
