import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { sentences } from './advice.js';
import { now } from './clock.js';
import { newest, type EntryPage, type Wanted } from './entryPage.js';
import { MIB } from './limits.js';
import { folded, foldIntoLast, renumbered, timesOf } from './logRepeats.js';
import { LogRing } from './logRing.js';
import { PROCESSES } from './processes.js';
import type { Redactor } from './secrets/redactor.js';
import { clip, type Json, type JsonObject } from './values/json.js';
import { shrink } from './values/shrink.js';

export const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'] as const;
export type Level = (typeof LEVELS)[number];
export const LEVEL_SYNONYMS: Record<string, Level> = { warning: 'warn' };

export const LOG_SOURCES = [...PROCESSES, 'utility', 'worker', 'command'] as const;
export type LogSource = (typeof LOG_SOURCES)[number];

export interface LogRecord {
  level: Level;
  source: LogSource;
  msg: string;
  window?: number;
  /** Which utility process or worker has spoken. */
  from?: string;
  /** Epoch milliseconds. The default is now. */
  time?: number;
  fields?: JsonObject;
}

export interface LogFilter {
  level?: Level;
  source?: LogSource;
  window?: number;
  search?: string;
}

export const MAX_ENTRIES = 5000;
const MAX_TOTAL_BYTES = 8 * MIB;
export const MAX_MESSAGE_LENGTH = 8000;
const MAX_FIELDS_BYTES = 8000;
const MAX_RECENT_ERRORS = 10;
const OWN_KEYS = new Set(['seq', 'time', 'times', 'firstTime', 'level', 'source', 'msg', 'window']);

export interface StoredLog extends Pick<LogRecord, 'level' | 'source' | 'window'> {
  seq: number;
  /** How many entries in a row it stands for. */
  times: number;
  addedAt: number;
  /** Kept as JSON text: its size is known, and it holds on to none of the app's objects or long strings. */
  json: string;
}

/** The newest log entries, masked and bounded in number and in size. */
export class LogBuffer extends EventEmitter<{ added: [StoredLog] }> {
  buffer = new LogRing<StoredLog>(MAX_ENTRIES, MAX_TOTAL_BYTES);
  /** The number of the last entry from before this start of the app. */
  earlierCursor = 0;
  // Apart from the rest, so that a flood of chatter does not push the errors out.
  private errors: string[] = [];
  private maskedIn = 0;

  constructor(private readonly redactor: Redactor) {
    super();
    // One listener for each event stream.
    this.setMaxListeners(0);
  }

  add({ level, source, msg, window, from, time = Date.now(), fields = {} }: LogRecord): void {
    const seq = this.buffer.cursor + 1;
    const kept = this.redactor.json(shrink(fields, MAX_FIELDS_BYTES)) as JsonObject;
    const isTaken = (key: string): boolean => OWN_KEYS.has(key) || (key === 'from' && from !== undefined);
    const text = this.redactor.text(stripVTControlCharacters(clip(msg, MAX_MESSAGE_LENGTH)));
    const json = JSON.stringify({
      seq,
      time: new Date(time).toISOString(),
      level,
      source,
      window,
      from: from && this.redactor.text(from),
      msg: source === 'worker' ? this.redactor.labelledWords(text) : text,
      ...Object.fromEntries(Object.entries(kept).map(([key, value]) => [isTaken(key) ? `_${key}` : key, value])),
    });
    const entry = { seq, times: 1, addedAt: now(), level, source, window, json };
    this.keep(entry);
    if (isAtLeast(level, 'error') && !foldIntoLast(this.errors, json))
      this.errors = [...this.errors, json].slice(-MAX_RECENT_ERRORS);

    this.emit('added', entry);
  }

  /** Adds an entry of another buffer, under this one's next number. */
  copy(text: string): void {
    const { level, source, window, times = 1 } = JSON.parse(text) as LogRecord & { times?: number };
    const seq = this.buffer.cursor + times;
    this.keep({ seq, times, addedAt: now(), level, source, window, json: renumbered(text, () => seq) });
  }

  /** Puts the entries of earlier starts before its own. The last of them has the number `cursor`. */
  putEarlierFirst(earlier: string[], cursor: number): void {
    const own = this.buffer;
    this.buffer = new LogRing(MAX_ENTRIES, MAX_TOTAL_BYTES);
    this.earlierCursor = cursor;
    this.buffer.skip(earlier.reduce((left, json) => left - timesOf(json), cursor));
    for (const json of earlier) this.copy(json);
    if (own.droppedAfter(0) > 0) this.buffer.skip(own.droppedAfter(0));
    for (const { json } of own.after()) this.copy(json);
    this.errors = this.errors.map((json) => renumbered(json, (seq) => cursor + seq));
  }

  /** Those after the entry `since`, oldest first. */
  matching({ level = 'trace', source, window, search = '' }: LogFilter, since: number): StoredLog[] {
    this.maskAgain();
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const passes = (entry: StoredLog): boolean =>
      isAtLeast(entry.level, level) &&
      (source ?? entry.source) === entry.source &&
      (window ?? entry.window) === entry.window;
    return this.buffer.after(since).filter((entry) => passes(entry) && holdsWords(entry.json, words));
  }

  /** The newest matches, as a reply. */
  page<Entry>(filter: LogFilter, wanted: Wanted): EntryPage<Entry> {
    const matches = this.foldNeighbours(this.matching(filter, wanted.since ?? 0));
    const page = newest(this.buffer, matches, wanted, ({ json }) => JSON.parse(json) as Entry, {
      shorten: (entry) => withShortFields(entry as JsonObject) as Entry,
      isError: ({ level }) => isAtLeast(level, 'error'),
    });
    // An error that has been fixed since must not pass for one of this start.
    const { earlierCursor } = this;
    const isEarlier = ({ seq, source }: StoredLog): boolean => seq <= earlierCursor && source !== 'command';
    if (!matches.slice(matches.length - page.entries.length).some(isEarlier)) return page;
    const hint = `Entries up to seq ${earlierCursor} are from before the app's last start. since=${earlierCursor} leaves them out.`;
    return { ...page, hint: sentences(page.hint, hint) };
  }

  recentErrors(): JsonObject[] {
    this.maskAgain();
    return this.errors.map(parse);
  }

  private keep(entry: StoredLog): void {
    this.buffer.add(entry, this.buffer.cursor !== this.earlierCursor);
  }

  /** A filter can leave repeats side by side that had other entries between them. */
  private foldNeighbours(matches: StoredLog[]): StoredLog[] {
    const isEarlier = ({ seq }: StoredLog): boolean => seq <= this.earlierCursor;
    const entries: StoredLog[] = [];
    for (const entry of matches) {
      const last = entries.at(-1);
      const json = last && isEarlier(last) === isEarlier(entry) && folded(last.json, entry.json);
      if (json) entries[entries.length - 1] = { ...entry, json };
      else entries.push(entry);
    }
    return entries;
  }

  /** A page can log a password before the harness has learnt that it is one. */
  private maskAgain(): void {
    const { redactor } = this;
    if (this.maskedIn === redactor.known.generation) return;
    this.maskedIn = redactor.known.generation;
    const masked = (json: string): string => {
      if (!redactor.known.mayBeIn(json)) return json;
      const { seq, time, times, firstTime, level, source, window, ...rest } = parse(json);
      const own = { seq, time, times, firstTime, level, source, window };
      return JSON.stringify({ ...own, ...(redactor.json(rest) as JsonObject) });
    };
    this.errors = this.errors.map(masked);
    this.buffer.rewrite(masked);
  }
}

const parse = (json: string): JsonObject => JSON.parse(json) as JsonObject;

export const isAtLeast = (level: Level, floor: Level): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(floor);

/** Searches the speaker, the message and the fields, but not what every entry has, such as its time. */
function holdsWords(json: string, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = json.replace(/^.*?"(?:from":(".*?"),"msg|msg)":/, '$1').toLowerCase();
  return words.every((word) => text.includes(JSON.stringify(word).slice(1, -1)));
}

/** Enough for an error's message and the top of its stack. */
const GLANCED_FIELD_BYTES = 600;

/** So that one long entry does not take the room of all the others. */
const withShortFields = (entry: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(entry).map(([key, value]) => [key, shrink(value as Json, GLANCED_FIELD_BYTES)]));
