import type { Reply } from '../../../shared/failure.js';
import type { Core } from '../../core/feature.js';
import type { ScopedRequest } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { aroundWork } from '../recording/aroundWork.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';
import { Recording, type Probe } from '../recording/recording.js';
import { recordingFeature } from '../recording/setup.js';
import { CallCounter } from './coverage.js';
import { ExceptionWatcher } from './exceptions.js';
import { report, type Seen } from './report.js';
import { VisibleErrors } from './visibleErrors.js';

/** Does a request's work, and adds to its reply what ran meanwhile. */
export async function recordWhatRan(
  { pages, places, redactor, get }: Core,
  watching: Set<VisibleErrors>,
  request: ScopedRequest,
  scope: RequestScope,
  next: () => Promise<Reply>,
): Promise<Reply> {
  const recording = new Recording(pages, request, probeFor);
  const visible = new VisibleErrors(redactor);
  const work = { input: request.input, scope, next: () => (watching.add(visible), next()) };
  try {
    return await aroundWork(get(recordingFeature), true, recording, work, async (reply) => {
      const results = await recording.stop();
      // A page's uncaught error is logged once its place is known.
      await places.prepared();
      visible.addReply(reply);
      return { ran: report(recording, results, visible, redactor) };
    });
  } finally {
    watching.delete(visible);
  }
}

function probeFor(process: RecordedProcess, recording: Recording<Seen>): Probe<Seen> {
  const counter = new CallCounter(process);
  const watcher = new ExceptionWatcher(process);
  return {
    start: () => Promise.all([watcher.start(), counter.start()]),
    async stop() {
      const [counted, thrown] = await Promise.all([counter.stop(), watcher.stop()]);
      if (watcher.hasGivenUp)
        recording.addGap(`${process.name} threw so many exceptions that later ones were not looked at.`);
      if (process.targets.some(({ hasLogpoints }) => hasLogpoints))
        recording.addGap('V8 does not report an exception from a statement that has a logpoint.');
      return { counted, thrown };
    },
  };
}
