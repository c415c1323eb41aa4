// What main and the hook in a utility process say to each other.
import type { Level } from '../../../../shared/logBuffer.js';
import type { Fd } from '../output/outputTap.js';

export const UTILITY_VARIABLE = 'DEV_HARNESS_UTILITY';

/** In UTILITY_VARIABLE, as JSON. */
export interface UtilityOrders {
  /** For its notes. A file outlasts a crash, and takes them while main is blocked. */
  file: string;
  /** The app reads its stdout. */
  isPiped: boolean;
  /** The app's own NODE_OPTIONS. */
  nodeOptions?: string;
  /** `streams` are main's stdout and stderr, which `run` may be reading. */
  run?: { notesFile: string; pid: number; streams: string[] };
}

export type UtilityNote = { text: string; time: number } &
  /** Main may read it from a pipe, and pass it on, before `written` says how much of it went out. */
  (
    | { kind: 'writing' }
    | { kind: 'written'; fd: Fd }
    /** `words` are the arguments that could be a secret or its label. */
    | { kind: 'console'; level: Level; words: (string | number | null)[] }
    | { kind: 'uncaught' }
  );
