import type { Protocol } from 'devtools-protocol';
import { z } from 'zod';
import { messageOf } from '../../../ipc/envelope.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip } from '../../../shared/values/json.js';
import { writeOutput } from '../recording/outputFiles.js';
import { gapsField, whereFields } from '../recording/outputs.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';
import type { Recording } from '../recording/recording.js';
import { chargeSamples, OTHER_SCRIPTS, samplesOf, type Account } from './chargeSamples.js';
import { mergeProfiles } from './mergeProfiles.js';
import type { Rendering } from './renderingTrace.js';
import { covered, toMs, type Span } from './spans.js';

const MAX_TOP = 10;
const MAX_BYTES = 2800;
const MAX_NAME_LENGTH = 80;
const MAX_PLACE_LENGTH = 300;

const topEntry = z.object({
  name: z.string(),
  at: z.string().optional(),
  ...whereFields,
  selfMs: z.number(),
  totalMs: z.number(),
  mostlyIn: z.string().optional(),
});
const pageTimes = z.object({
  layoutMs: z.number(),
  paintMs: z.number(),
  longTasks: z.number(),
  longestTaskMs: z.number().optional(),
});

export const profileOutput = z.object({
  ms: z.number(),
  top: topEntry.array(),
  waitingMs: z.number().optional(),
  harnessMs: z.number().optional(),
  page: pageTimes.optional(),
  file: z.string().optional(),
  gaps: gapsField,
});

export type ProfileReport = z.output<typeof profileOutput>;

/** In one process. */
export interface Measured {
  profile: Protocol.Profiler.Profile;
  rendering?: Rendering;
}

/** `work` is the span of the request's own work. The wait for its tail counts only as far as the app was busy in it. */
export function report(
  recording: Recording<Measured>,
  results: { process: RecordedProcess; result: Measured }[],
  work: Span & { tailEnd: number },
  redactor: Redactor,
): ProfileReport {
  const samples = results.flatMap(({ process, result }) => samplesOf(recording, process, result.profile));
  const rendering = results.find(({ result }) => result.rendering)?.result.rendering;
  const ofApp = [
    ...samples.filter(({ account }) => account && account.name !== OTHER_SCRIPTS),
    ...Object.values(rendering ?? {}).flat(),
  ];
  const end = ofApp.reduce((latest, { from, to }) => (from < work.tailEnd ? Math.max(latest, to) : latest), work.to);
  const span = { from: work.from, to: end };
  const ofHarness = samples.filter(({ account, charge }) => !account && charge.isHarness);
  const file = save(recording, results);

  const profile = {
    ms: toMs(span.to - span.from),
    top: chargeSamples(samples, span)
      .filter(({ self }) => toMs(self) > 0)
      .sort((a, b) => b.self - a.self)
      .slice(0, MAX_TOP)
      .map((account) => entryOf(account, redactor)),
    // A process that was not measured may have been at work.
    waitingMs: recording.isWhole ? toMs(span.to - span.from - covered(samples, span)) : undefined,
    harnessMs: toMs(covered(ofHarness, span)) || undefined,
    page: rendering && timesOf(rendering, span),
    file,
    gaps: recording.listGaps(),
  };
  while (profile.top.length > 1 && Buffer.byteLength(JSON.stringify(profile)) > MAX_BYTES) profile.top.pop();
  return profile;
}

function entryOf(
  { name, at, process, window, self, total, inside }: Account,
  redactor: Redactor,
): z.output<typeof topEntry> {
  const [mostlyIn] = [...inside].find(([, time]) => time > self / 2) ?? [];
  return {
    name: clip(name, MAX_NAME_LENGTH),
    at: at && clip(at, MAX_PLACE_LENGTH),
    process,
    window,
    selfMs: toMs(self),
    totalMs: toMs(total),
    mostlyIn: mostlyIn && clip(redactor.text(mostlyIn), MAX_NAME_LENGTH),
  };
}

function timesOf({ layout, paint, longTasks }: Rendering, span: Span): z.output<typeof pageTimes> {
  // To start the profiler can be a long task itself, which ends before the span.
  const long = longTasks.filter((task) => covered([task], span) > (task.to - task.from) / 2);
  return {
    layoutMs: toMs(covered(layout, span)),
    paintMs: toMs(covered(paint, span)),
    longTasks: long.length,
    longestTaskMs: toMs(Math.max(0, ...long.map(({ from, to }) => to - from))) || undefined,
  };
}

function save(
  recording: Recording<Measured>,
  results: { process: RecordedProcess; result: Measured }[],
): string | undefined {
  const parts = results.map(({ process, result }) => ({ name: `(${process.name})`, profile: result.profile }));
  try {
    return writeOutput('cpuprofile', JSON.stringify(mergeProfiles(parts)));
  } catch (error) {
    return void recording.addGap(`The file could not be written: ${clip(messageOf(error), 200)}`);
  }
}
