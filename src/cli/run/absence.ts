// Why `run` has no app that can answer.
import { advice, mention, WAIT } from '../../shared/advice.js';
import { abortIn, errorIn } from '../../shared/commandOutput.js';
import { newest } from '../../shared/entryPage.js';
import { notReady, type Failure } from '../../shared/failure.js';
import type { LinkedApp } from '../../shared/gateway/linkedApp.js';
import type { Ending } from '../../shared/gateway/protocol.js';
import { isAtLeast, type LogBuffer, type StoredLog } from '../../shared/logBuffer.js';
import { errorWithPlace } from '../../shared/stacks.js';
import type { Start } from './starts.js';

const LAST_LOGS = 10;
const LAST_LOGS_BYTES = 4000;
/** An app that exits on an uncaught error does so within this time. */
const THROW_COUNTS_MS = 2000;

type LogEntry = Record<'source' | 'msg' | 'time', string> & { kind?: string };

export const WAYS_TO_MISS =
  'A packaged app is never attached to. A script that sets NODE_OPTIONS drops the harness, unless it keeps $NODE_OPTIONS or calls run itself, after setting it. Turborepo drops it unless DEV_HARNESS_RUN is in globalPassThroughEnv.';

export const NEVER_READY =
  "The app has loaded, but Electron's ready event has not come. In an ES module, a top-level await of app.whenReady() waits for ever.";

const RESTART = mention('POST /control/restart');

/** An Electron that has loaded is ready well within this time. */
export const READY_WITHIN_MS = 5000;

/** `hasAttached` says that the command is known to work. */
export function appStarting(app: LinkedApp | undefined, output: string[], hasAttached: boolean): Failure {
  const data = { output };
  if (!app)
    return notReady(
      'app-starting',
      hasAttached
        ? 'The app is being started again.'
        : 'The command is running, and no Electron has loaded the harness yet.',
      advice`Wait with ${WAIT}, and look in data.output for a build error.${!hasAttached && ` If the app is open, it has no harness. ${WAYS_TO_MISS}`}`,
      { data },
    );
  if (Date.now() - Date.parse(app.facts.startedAt) < READY_WITHIN_MS)
    return notReady(
      'app-starting',
      "The app has loaded, and waits for Electron's ready event or its first page.",
      advice`Wait with ${WAIT}.`,
      { data },
    );
  return notReady(
    'app-starting',
    NEVER_READY,
    advice`Write app.whenReady().then(…) in place of that await, and then ${RESTART}.`,
    { data },
  );
}

interface Exit {
  /** Undefined if the command has ended without starting one. */
  app?: Start & { ending: Ending };
  /** Undefined while it runs, or is about to be started again. */
  command?: Ending;
  /** Why this is among the last answers of `run`, if it is. */
  runEnds?: 'not-kept' | 'told-to';
  output: string[];
}

const RUN_ENDS = {
  'not-kept': 'run ends with its command. Start it again, and add --keep to have it stay.',
  'told-to': 'run has been told to end. Start it again.',
};

/** A page's routine lines say nothing of why main has ended. */
const mayTellWhy = ({ source, level }: StoredLog): boolean =>
  source === 'renderer' ? isAtLeast(level, 'warn') : source !== 'command';

/** Of a command that has failed. */
function errorOfCommand(output: string[]): string | undefined {
  const error = errorIn(output) ?? output.find((line) => line.startsWith('Unable to find Electron app'));
  return error && `The last error in its output is: ${error}`;
}

/** Of an app that has failed. Any other error in the output may be another program's. */
function errorOfApp({ endedAt = Date.now() }: Start, entries: LogEntry[], output: string[]): string | undefined {
  const abort = abortIn(output);
  if (abort) return `Its output says: ${abort}`;
  const thrown = entries.findLast(({ source, kind }) => source === 'main' && kind === 'uncaught');
  if (!thrown || endedAt - Date.parse(thrown.time) > THROW_COUNTS_MS) return undefined;
  return `Just before, it logged: ${errorWithPlace(thrown.msg) ?? thrown.msg}`;
}

export function appExited({ app, command, runEnds, output }: Exit, logs: LogBuffer, since: number): Failure {
  const own = logs.matching({}, since).filter(mayTellWhy);
  const wanted = { limit: LAST_LOGS, maxBytes: LAST_LOGS_BYTES };
  const { entries } = newest(logs.buffer, own, wanted, ({ json }) => JSON.parse(json) as LogEntry);
  const ending = app?.ending ?? command ?? {};
  // A dev server that fails takes its app with it, which then quits in good order.
  const failedCommand = app && ending.code === 0 && command?.code !== 0 ? command : undefined;
  const what = app
    ? `The app ${endingInWords(ending)}${failedCommand ? `, and the command ${endingInWords(failedCommand)}` : ''}.`
    : `The command ${endingInWords(ending)}, and had started no Electron with the harness.`;
  const isClean = app && ending.code === 0 && !failedCommand;
  const cause = ending.signal ? undefined : app?.cause;
  const error = isClean ? undefined : app && !failedCommand ? errorOfApp(app, entries, output) : errorOfCommand(output);
  const next = !command
    ? advice`The command is still running: if it starts the app again, wait with ${WAIT}, and otherwise use ${RESTART}.`
    : runEnds
      ? RUN_ENDS[runEnds]
      : advice`Start it again with ${RESTART}.`;
  return notReady(
    'app-exited',
    [what, cause?.detail ?? error].filter(Boolean).join(' '),
    cause?.recovery ?? advice`${!isClean && 'Look for the cause in data.logs and data.output. '}${next}`,
    { data: { ...ending, command, logs: entries, output, runEnds: runEnds && true } },
  );
}

export const endingInWords = ({ code, signal }: Ending): string =>
  signal ? `was ended by ${signal}` : code === undefined ? 'has crashed or been killed' : `exited with code ${code}`;
