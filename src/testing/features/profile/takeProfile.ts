import { advice, option } from '../../../shared/advice.js';
import { badOption, type Reply } from '../../../shared/failure.js';
import type { Core } from '../../core/feature.js';
import type { ScopedRequest } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Context } from '../../core/routing/route.js';
import { nameSharedChunk } from '../recording/appScripts.js';
import { aroundWork, inTurn } from '../recording/aroundWork.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';
import { Recording, type Probe } from '../recording/recording.js';
import { recordingFeature } from '../recording/setup.js';
import { RenderingTrace } from './renderingTrace.js';
import { report, type Measured, type ProfileReport } from './report.js';
import { clock } from './spans.js';

/** For starting the profilers, and for reading them. */
const MARGIN_MS = 1000;

/** Does a request's work, and adds to its reply where the time went. */
export function profileWork(
  { pages, redactor, get }: Core,
  request: ScopedRequest,
  scope: RequestScope,
  next: () => Promise<Reply>,
): Promise<Reply> {
  const recording = new Recording(pages, request, probeFor);
  const work = { from: 0, to: 0 };
  const timed = (): Promise<Reply> => {
    work.from = clock();
    return next().finally(() => (work.to = clock()));
  };
  return aroundWork(get(recordingFeature), false, recording, { input: request.input, scope, next: timed }, async () => {
    const tailEnd = clock();
    return { profile: report(recording, await recording.stop(), { ...work, tailEnd }, redactor) };
  });
}

export async function profileFor(ms: number, context: Context): Promise<ProfileReport> {
  const { pages, redactor, deadline, window, get } = context;
  if (ms + MARGIN_MS > deadline.ms) {
    throw badOption(
      `A profile of ${ms} ms does not fit into a timeout of ${deadline.ms} ms.`,
      advice`Add ${option('timeout', ms + 10 * MARGIN_MS)}.`,
    );
  }
  if (window !== undefined) await pages.find(context);
  const recording = new Recording(pages, context, probeFor);
  return inTurn(get(recordingFeature), false, recording, async () => {
    const from = clock();
    const length = Math.min(ms, Math.max(0, deadline.remaining - MARGIN_MS / 2));
    if (length < ms) recording.addGap('The profile was cut short by the timeout.');
    await deadline.within(length).wait(deadline.untilHungUp());
    const to = clock();
    return report(recording, await recording.stop(), { from, to, tailEnd: to }, redactor);
  });
}

function probeFor(process: RecordedProcess, recording: Recording<Measured>): Probe<Measured> {
  const { send, pages } = process;
  const trace = pages.some((page) => page === recording.page) ? new RenderingTrace(process) : undefined;
  const excuse = (): undefined => void recording.addGap('Layout and paint are missing: Chromium gave no trace.');
  return {
    start: () =>
      Promise.all([
        trace?.start().catch(excuse),
        send('Profiler.enable'),
        // The profiler does not know a loop that was optimised before it started, and would charge that to its caller.
        // Turning coverage on makes V8 throw its optimised code away.
        send('Profiler.startPreciseCoverage', { callCount: true }),
        send('Profiler.stopPreciseCoverage'),
        send('Profiler.start'),
      ]),
    async stop() {
      const [{ profile }, , rendering] = await Promise.all([
        send('Profiler.stop'),
        send('Profiler.disable'),
        trace?.stop().catch(excuse),
      ]);
      const sampled = new Set(profile.nodes.flatMap(({ callFrame }) => process.scripts.get(callFrame.scriptId) ?? []));
      await Promise.allSettled(Array.from(sampled, nameSharedChunk));
      return { profile, rendering };
    },
  };
}
