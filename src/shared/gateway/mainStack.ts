import { Deadline } from '../deadline.js';
import { STACK_READER } from './protocol.js';

/** Time to read a large source map, too. */
const PATIENCE_MS = 1000;

/**
 * For a worker thread: the stack of the JavaScript that main is running, or undefined while it is in native code. V8
 * evaluates an inspector's expression on top of the running code, so nothing is paused and no debugger is needed.
 */
export async function readMainStack(): Promise<string[] | undefined> {
  const session = new (process.getBuiltinModule('node:inspector/promises').Session)();
  try {
    session.connectToMainThread();
    const expression = `globalThis[Symbol.for(${JSON.stringify(STACK_READER)})]()`;
    const reading = session.post('Runtime.evaluate', { expression, returnByValue: true, silent: true });
    return (await new Deadline(PATIENCE_MS).wait(reading))?.result.value as string[] | undefined;
  } catch {
    return undefined;
  } finally {
    session.disconnect();
  }
}
