import { subscribe } from 'node:diagnostics_channel';
import { errorMonitor } from 'node:events';
import { basename } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { orUndefined } from '../../../../shared/orUndefined.js';
import { isHarnessCode } from '../../../../shared/stacks.js';
import { isOwnThread } from '../../../../shared/startThread.js';
import type { Core } from '../../../core/feature.js';
import { watchCalls } from '../../../core/listeners.js';
import { callSiteOf, type CallSite } from '../../../core/sourceMaps/callSite.js';
import type { AppLogs } from '../appLogs.js';
import { uncaught } from '../formatConsole.js';
import type { Fd } from '../output/outputTap.js';
import { pipeBudget } from '../output/pipeBudget.js';
import { Speaker } from '../speaker.js';
import { sideOrigin } from './sideOrigin.js';

/** All that a thread prints comes to main as the data of two streams, which Node passes on unless the app reads them. */
export function captureThreadLogs(logs: AppLogs, core: Core): void {
  subscribe('worker_threads', function onWorker(message) {
    const { worker } = message as { worker: Worker };
    const frames = callSiteOf(onWorker);
    // This is still inside its constructor, so only Node can be reading.
    const isForApp = orUndefined(() => worker.stdout.readableFlowing) === null;
    process.nextTick(() => isOwnThread(worker) || orUndefined(() => follow(worker, frames, isForApp, logs, core)));
  });
}

function follow(worker: Worker, frames: CallSite, isForApp: boolean, logs: AppLogs, { places, redactor }: Core): void {
  const { threadId, threadName } = worker as Worker & { threadName?: string };
  const origin = sideOrigin();
  // Node does not tell which file a thread runs.
  const nameOf = (): string => {
    if (threadName && threadName !== 'WorkerThread') return `thread ${threadName}`;
    const site = frames.find(({ script }) => !isHarnessCode(script));
    const place = site && places.locate({ path: site.script, line: site.line, column: site.column });
    return `thread ${threadId}${place ? `, started at ${basename(place.path)}:${place.line}` : ''}`;
  };
  let speaker: Speaker | undefined;
  const speak = (): Speaker =>
    (speaker ??= new Speaker(logs, places, {
      source: 'worker',
      from: nameOf(),
      pid: process.pid,
      isPiped: true,
      origin,
    }));

  const budgeted = pipeBudget();
  const hear = (fd: Fd, chunk: unknown): void => {
    if (chunk === null) return speaker?.flush([fd]);
    const text = Buffer.from(chunk as string).toString();
    speak().write(fd, fd === 1 && isForApp ? budgeted(text) : text);
  };
  watchCalls(worker.stdout, 'push', { before: (_stream, [chunk]) => orUndefined(() => hear(1, chunk)) });
  watchCalls(worker.stderr, 'push', { before: (_stream, [chunk]) => orUndefined(() => hear(2, chunk)) });
  worker.on(errorMonitor as never, (error: unknown) => {
    if (worker.listenerCount('error') === 0) logs.threadErrors.add(Object(error) as object);
    speak().say(() => uncaught(error, redactor));
  });
}
