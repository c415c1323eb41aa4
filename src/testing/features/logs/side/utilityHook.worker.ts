// Runs in each utility process before the app's script, and tells main what it prints. Its streams stay as they are.
import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { orUndefined } from '../../../../shared/orUndefined.js';
import { addNote, appendNote, streamIdOf } from '../../../../shared/run/runProtocol.js';
import { claimPrint, onConsoleCall, tapOutput, type Fd } from '../output/outputTap.js';
import { pipeBudget } from '../output/pipeBudget.js';
import { UTILITY_VARIABLE, type UtilityNote, type UtilityOrders } from './utilityProtocol.js';

const MAX_WORD_LENGTH = 4000;

const given = process.env[UTILITY_VARIABLE];
// Its threads load this too, and find no orders.
if (given) orUndefined(() => watch(JSON.parse(given) as UtilityOrders));

function watch({ file, isPiped, nodeOptions, run }: UtilityOrders): void {
  delete process.env[UTILITY_VARIABLE];
  if (nodeOptions === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = nodeOptions;

  const tell = (note: UtilityNote): unknown => (note.text !== '' || note.kind === 'console') && appendNote(file, note);
  const [announced, heard] = [pipeBudget(), pipeBudget()];
  const isData = (fd: Fd): boolean => isPiped && fd === 1;
  const reachesRun = [1, 2].map((fd) => run?.streams.includes(streamIdOf(fd)));
  const announce = (fd: Fd, text: string, isHeardLater?: boolean): void => {
    if (isHeardLater) tell({ kind: 'writing', text: isData(fd) ? announced(text) : text, time: Date.now() });
    if (run && reachesRun[fd - 1]) addNote(run, { kind: 'message', pid: run.pid, message: { kind: 'printed', text } });
  };

  tapOutput({
    announce,
    hear: (fd, text) => tell({ kind: 'written', fd, text: isData(fd) ? heard(text) : text, time: Date.now() }),
  });
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
  onConsoleCall((level, args) =>
    claimPrint(args, (text) => {
      if (text !== undefined) tell({ kind: 'console', level, text, words: wordsOf(args), time: Date.now() });
    }),
  );
  process.on('uncaughtExceptionMonitor', (error) =>
    orUndefined(() => {
      const text = inspect(error, { customInspect: false });
      if (process.listenerCount('uncaughtException') === 0) announce(2, aroundCrash(text), true);
      tell({ kind: 'uncaught', text, time: Date.now() });
    }),
  );
}

/** What Node prints from native code as it dies of an error, if that was thrown where it was made. */
function aroundCrash(text: string): string {
  const [, path = '', line] = /\n +at (?:.*\()?(.+):(\d+):\d+/.exec(text) ?? [];
  const source = orUndefined(() => readFileSync(path.startsWith('file:') ? new URL(path) : path, 'utf8'));
  const excerpt = source ? [`${path}:${line}`, source.split('\n')[Number(line) - 1], '^'] : [];
  return [...excerpt, text, `Node.js ${process.version}\n`].join('\n');
}

function wordsOf(args: unknown[]): (string | number | null)[] {
  if (args.length < 2) return [];
  return args.map((arg) =>
    typeof arg === 'string' ? arg.slice(0, MAX_WORD_LENGTH) : typeof arg === 'number' ? arg : null,
  );
}
