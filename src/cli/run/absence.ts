// Why `run` has no app that can answer.
import { advice, mention } from '../../shared/advice.js';
import { newest } from '../../shared/entryPage.js';
import { notReady, type Failure } from '../../shared/failure.js';
import type { LinkedApp } from '../../shared/gateway/linkedApp.js';
import type { Ending } from '../../shared/gateway/protocol.js';
import type { LogBuffer } from '../../shared/logBuffer.js';

const LAST_LOGS = 10;
const LAST_LOGS_BYTES = 4000;

export const WAYS_TO_MISS =
  'A packaged app is never attached to. A script that sets NODE_OPTIONS drops the harness, unless it keeps $NODE_OPTIONS or calls run itself, after setting it.';

export const NEVER_READY =
  "The app has loaded, but Electron's ready event has not come. In an ES module, a top-level await of app.whenReady() waits for ever.";

const WAIT = mention('GET /health', { wait: 30000 });
const RESTART = mention('POST /control/restart');

/** An Electron that has loaded is ready well within this time. */
export const READY_WITHIN_MS = 5000;

export function appStarting(app: LinkedApp | undefined, output: string[]): Failure {
  const data = { output };
  if (!app)
    return notReady(
      'app-starting',
      'The command is running, and no Electron has loaded the harness yet.',
      advice`Wait with ${WAIT}, and look in data.output for a build error. If the app is open, it has no harness. ${WAYS_TO_MISS}`,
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
  /** False if the command has ended without starting one. */
  hadApp: boolean;
  ending: Ending;
  isCommandRunning: boolean;
  /** This is among its last answers. */
  runEnds: boolean;
  output: string[];
}

export function appExited(
  { hadApp, ending, isCommandRunning, runEnds, output }: Exit,
  logs: LogBuffer,
  since: number,
): Failure {
  const own = logs.matching({}, since).filter(({ source }) => source !== 'command');
  const wanted = { limit: LAST_LOGS, maxBytes: LAST_LOGS_BYTES };
  const { entries } = newest(logs.buffer, own, wanted, ({ json }) => JSON.parse(json) as unknown);
  const what = hadApp
    ? `The app ${endingInWords(ending)}.`
    : `The command ${endingInWords(ending)}, and had started no Electron with the harness.`;
  const next = isCommandRunning
    ? advice`The command is still running: if it starts the app again, wait with ${WAIT}, and otherwise use ${RESTART}.`
    : runEnds
      ? 'run ends with its command. Start it again, and add --keep to have it stay.'
      : advice`Start it again with ${RESTART}.`;
  const look = ending.code === 0 && hadApp ? '' : 'Look for the cause in data.logs and data.output. ';
  return notReady('app-exited', what, advice`${look}${next}`, {
    data: { ...ending, logs: entries, output, runEnds: runEnds || undefined },
  });
}

export const endingInWords = ({ code, signal }: Ending): string =>
  signal ? `was ended by ${signal}` : code === undefined ? 'has crashed or been killed' : `exited with code ${code}`;
