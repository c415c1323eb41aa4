import { app } from 'electron';
import { Session } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Deadline } from '../deadline.js';
import type { SendCommand } from '../pages/devtoolsSession.js';
import { RUNTIME_KEY } from '../pages/runtimeProtocol.js';
import { outcomeOf } from '../values/outcome.js';
import { evaluate, type Evaluation } from './evaluate.js';
import { endedByV8, stillRunning } from './executeFailures.js';

export async function evaluateInMain(js: string, deadline: Deadline): Promise<Evaluation> {
  provideGlobals();
  const session = new Session();
  session.connect();
  try {
    return await deadline.race(evaluate(session.post.bind(session) as SendCommand, js, deadline), () => {
      throw stillRunning(deadline.ms);
    });
  } catch (error) {
    throw endedByV8(error, deadline) ?? error;
  } finally {
    session.disconnect();
  }
}

/** The console's own `require` is gone after the first `await`, and in every callback, so a real global is needed. */
function provideGlobals(): void {
  const provide = (key: PropertyKey, value: unknown): void => {
    if (!(key in globalThis)) Object.defineProperty(globalThis, key, { value, writable: true, configurable: true });
  };
  provide('require', createRequire(join(app.getAppPath(), 'package.json')));
  provide(Symbol.for(RUNTIME_KEY), { outcomeOf });
}
