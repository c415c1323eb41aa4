import type { StoredLog } from '../../../shared/logBuffer.js';
import type { ProcessName } from '../../../shared/processes.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { briefly, placeOf } from '../../../shared/values/briefly.js';
import { clip } from '../../../shared/values/json.js';
import type { SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import { placeOfSyntaxError } from './syntaxErrors.js';

export interface ErrorNote {
  message: string;
  source: ProcessName;
  at?: string;
}

const MAX_TEXT_LENGTH = 500;
/** What a page's log entry has before and after the error's message. */
const AROUND_MESSAGE = /^Uncaught (?:\(in promise\) )?(?:\w*Error: )?|\n +at [^]*$/g;

export function noteOfThrown(thrown: unknown, places: SourcePlaces): ErrorNote {
  const at = placeOfSyntaxError(thrown) ?? placeOf(thrown);
  return {
    message: briefly(thrown),
    source: 'main',
    at: at && places.lineOf(at),
  };
}

export function masked({ message, source, at }: ErrorNote, redactor: Redactor): ErrorNote {
  const shown = (text: unknown): string | undefined =>
    typeof text === 'string' ? redactor.text(clip(text, MAX_TEXT_LENGTH)) : undefined;
  return { message: shown(message) ?? '', source, at: shown(at) };
}

/** Counts this start's uncaught errors, and keeps the newest. */
export class ErrorTally {
  private count = 0;
  private newest?: { note: ErrorNote; time: string };

  constructor(private readonly redactor: Redactor) {}

  add(note: ErrorNote, time = new Date().toISOString()): void {
    this.count++;
    this.newest = { note, time };
  }

  /** Only the log hears all of a page's errors, each of them once. */
  addIfFromPage({ source, level, json }: StoredLog): void {
    if (source !== 'renderer' || level !== 'error') return;
    const { kind, msg, at, time } = JSON.parse(json) as { kind?: string; msg: string; at?: string; time: string };
    if (kind === 'uncaught') this.add({ message: msg.replace(AROUND_MESSAGE, ''), source, at }, time);
  }

  /** Masked now, since a password may have become known after the error. */
  summary(): { count: number; newest: ErrorNote & { time: string } } | undefined {
    const { count, newest } = this;
    return newest && { count, newest: { ...masked(newest.note, this.redactor), time: newest.time } };
  }
}
