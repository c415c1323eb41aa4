import { closeSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../../ipc/envelope.js';
import { advice, TIMEOUT } from '../../../shared/advice.js';
import { conflict, failed, timedOut, type Failure } from '../../../shared/failure.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import type { ProcessName } from '../../../shared/processes.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import { mainTarget } from '../../core/debugger/mainTarget.js';
import { pageTarget } from '../../core/debugger/pageTarget.js';
import type { Page } from '../../core/pages/page.js';
import type { Context } from '../../core/routing/route.js';
import { openOutput } from '../recording/outputFiles.js';

/** The chunks of two snapshots could not be told apart. One that has timed out goes on until V8 is done. */
const underWay = new WeakSet<DebugTarget>();

/** Returns the file's path. A file that is not whole is removed. */
export async function writeHeapSnapshot(process: ProcessName, context: Context): Promise<string> {
  const { pages, deadline } = context;
  const page = process === 'main' ? undefined : await pages.ready(context);
  const target = page ? pageTarget(page) : mainTarget();
  if (underWay.has(target))
    throw conflict('snapshot-running', 'A snapshot of that heap is still being taken.', 'Try again in a few seconds.');
  const late = (): Failure =>
    timedOut(`The heap snapshot was not done after ${deadline.ms} ms.`, advice`Allow more time with ${TIMEOUT}.`, true);

  let output: ReturnType<typeof openOutput>;
  try {
    output = openOutput('heapsnapshot');
  } catch (error) {
    throw notWritten(error);
  }
  let writeFailure: Failure | undefined;
  const write = (chunk: string): void => {
    try {
      if (!writeFailure) writeFileSync(output.descriptor, chunk);
    } catch (error) {
      writeFailure = notWritten(error);
    }
  };
  target.on('heapChunk', write);
  try {
    const taking = take(target, page);
    await (page ? page.during(taking, deadline, late) : taking);
    if (writeFailure) throw writeFailure;
    return output.path;
  } catch (error) {
    orUndefined(() => rmSync(output.path));
    throw error;
  } finally {
    target.off('heapChunk', write);
    closeSync(output.descriptor);
  }
}

async function take(target: DebugTarget, page?: Page): Promise<void> {
  // A session that has ended answers no command.
  const { promise: closed, reject } = Promise.withResolvers<never>();
  const lose = (): void =>
    reject(failed('interrupted', 'The DevTools session broke off during the snapshot.', 'Try again.'));
  page?.devtools.on('closed', lose);
  underWay.add(target);
  try {
    const taking = target.send('HeapProfiler.takeHeapSnapshot', {});
    // V8 would go on following every object, for the next snapshot.
    await Promise.race([taking.then(() => target.send('HeapProfiler.disable')), closed]);
  } finally {
    underWay.delete(target);
    page?.devtools.off('closed', lose);
  }
}

const notWritten = (error: unknown): Failure =>
  failed(
    'not-written',
    `The heap snapshot could not be written: ${messageOf(error)}`,
    'Make room for it, and try again.',
  );
