import { z } from 'zod';
import { tip } from '../../../shared/advice.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip, unlessEmpty } from '../../../shared/values/json.js';
import { words } from '../../core/routing/inputs.js';
import { writeOutput } from '../recording/outputFiles.js';
import { gapsField, whereFields } from '../recording/outputs.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';
import type { Recording } from '../recording/recording.js';
import type { Counted } from './coverage.js';
import type { Thrown } from './exceptions.js';
import type { VisibleErrors } from './visibleErrors.js';

const SHOWN = { functions: 40, maybe: 10, caught: 10 };
const MAX_NAME_LENGTH = 80;
const MAX_PLACE_LENGTH = 300;
const MAX_MESSAGE_LENGTH = 300;
const LINE = /:(\d+)(?: \[generated\])?$/;
const NOTE =
  'Covers all that ran meanwhile, whatever caused it. V8 can miss a callback inside a listed function, and a promise that native code rejects.';

const place = { at: z.string(), ...whereFields };
const ranFunction = z.object({
  name: z.string(),
  ...place,
  count: z.number().optional(),
  atMost: z.number().optional(),
});
const caughtError = z.object({ message: z.string(), ...place });

export const ranOutput = z.object({
  functions: ranFunction.array(),
  maybe: z
    .object({ name: z.string(), ...place })
    .array()
    .optional(),
  caught: caughtError.array(),
  omitted: z.number().optional(),
  file: z.string().optional(),
  gaps: gapsField,
  note: words().optional(),
});

type RanFunction = z.output<typeof ranFunction>;
type Caught = z.output<typeof caughtError>;

/** In one process. */
export interface Seen {
  counted: Counted[];
  thrown: Thrown[];
}

export function report(
  recording: Recording<Seen>,
  results: { process: RecordedProcess; result: Seen }[],
  visible: VisibleErrors,
  redactor: Redactor,
): z.output<typeof ranOutput> {
  const all = results.flatMap(({ process, result }) => functionsOf(recording, process, result.counted)).sort(byPlace);
  const hasRun = ({ count, atMost }: RanFunction): boolean => Boolean(count ?? atMost);
  const swallowed = results.flatMap(({ process, result }) =>
    result.thrown
      .filter((thrown) => !thrown.isUncaught && !visible.has(thrown))
      .flatMap((thrown) => caughtOf(recording, process, thrown, redactor) ?? []),
  );
  const whole = {
    functions: all.filter(hasRun),
    maybe: all.filter((entry) => !hasRun(entry)),
    caught: [...new Map(swallowed.map((entry) => [JSON.stringify(entry), entry])).values()],
  };
  const functions = someOfEachFile(whole.functions, SHOWN.functions);
  const maybe = someOfEachFile(whole.maybe, SHOWN.maybe);
  const caught = whole.caught.slice(0, SHOWN.caught);
  const omitted = all.length + whole.caught.length - functions.length - maybe.length - caught.length;
  return {
    functions,
    maybe: unlessEmpty(maybe),
    caught,
    omitted: omitted || undefined,
    // An entry on each line, for grep.
    file: omitted
      ? orUndefined(() => writeOutput('json', JSON.stringify(whole).replace(/(?<=[[,])\{"/g, '\n{"')))
      : undefined,
    gaps: recording.listGaps(),
    note: tip(NOTE),
  };
}

function functionsOf(recording: Recording<Seen>, process: RecordedProcess, counted: Counted[]): RanFunction[] {
  return counted.flatMap(({ scriptId, name, from, to, count }) => {
    const script = process.scripts.get(scriptId);
    const code = recording.codeOf(script);
    const isTopLevel = code?.isWhole(from, to) && !name;
    const at = (isTopLevel ? code?.topLevelOwner() : code?.ownerAt(from))?.at;
    if (!code || !at || code.isAddedByTool(from, to)) return [];
    // V8 counts each return from an `await` as a call, and the linking of a module too.
    const times = isTopLevel ? Math.min(count, 1) : count;
    const calls = times > 1 && code.canSuspend(from, to) ? { atMost: times } : { count: times || undefined };
    return {
      name: isTopLevel ? '(top level)' : clip(code.nameOf(name, from), MAX_NAME_LENGTH),
      at: clip(at, MAX_PLACE_LENGTH),
      ...process.where(script?.target),
      ...calls,
    };
  });
}

/** At the app's own line that is nearest to the throw. */
function caughtOf(
  recording: Recording<Seen>,
  process: RecordedProcess,
  { text, stack }: Thrown,
  redactor: Redactor,
): Caught | undefined {
  for (const { scriptId, lineNumber, columnNumber } of stack) {
    const script = process.scripts.get(scriptId);
    const code = recording.codeOf(script);
    const at = code?.ownerAt(code.offsetOf(lineNumber, columnNumber))?.at;
    if (!at) continue;
    const message = clip(redactor.text(text), MAX_MESSAGE_LENGTH);
    return { message, at: clip(at, MAX_PLACE_LENGTH), ...process.where(script?.target) };
  }
  return undefined;
}

const fileOf = ({ at, process, window }: RanFunction): string => `${process} ${window} ${at.replace(LINE, '')}`;
const lineOf = ({ at }: RanFunction): number => Number(LINE.exec(at)?.[1]);

/** Pages first, where most work begins. */
const byPlace = (a: RanFunction, b: RanFunction): number =>
  b.process.localeCompare(a.process) || fileOf(a).localeCompare(fileOf(b)) || lineOf(a) - lineOf(b);

/** So that a busy file does not crowd out the others. Within one, a function that ran seldom says the most. */
function someOfEachFile(functions: RanFunction[], limit: number): RanFunction[] {
  const byCalls = (a: RanFunction, b: RanFunction): number => (a.count ?? 1) - (b.count ?? 1);
  const ranked = [...Map.groupBy(functions, fileOf).values()].flatMap((inFile) =>
    inFile.sort(byCalls).map((entry, rank) => ({ entry, rank })),
  );
  // Of more files than fit, main's come first: there are few, and the handler is in one of them.
  ranked.sort((a, b) => a.rank - b.rank || a.entry.process.localeCompare(b.entry.process) || byCalls(a.entry, b.entry));
  const chosen = new Set(ranked.slice(0, limit).map(({ entry }) => entry));
  return functions.filter((entry) => chosen.has(entry));
}
