import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { now } from './clock.js';
import { newest, type EntryPage } from './entryPage.js';
import { MIB } from './limits.js';
import { PROCESSES } from './processes.js';
import { RingBuffer } from './ringBuffer.js';
import type { Redactor } from './secrets/redactor.js';
import { clip, type JsonObject } from './values/json.js';
import { shrink } from './values/shrink.js';

export const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'] as const;
export type Level = (typeof LEVELS)[number];

export const LOG_SOURCES = [...PROCESSES, 'command'] as const;
export type LogSource = (typeof LOG_SOURCES)[number];

export interface LogRecord {
  level: Level;
  source: LogSource;
  msg: string;
  window?: number;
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
const OWN_KEYS = new Set(['seq', 'time', 'level', 'source', 'msg', 'window']);

export interface StoredLog extends Pick<LogRecord, 'level' | 'source' | 'window'> {
  seq: number;
  addedAt: number;
  /** Kept as JSON text: its size is known, and it holds on to none of the app's objects or long strings. */
  json: string;
}

/** The newest log entries, masked and bounded in number and in size. */
export class LogBuffer extends EventEmitter<{ added: [StoredLog] }> {
  buffer = new RingBuffer<StoredLog>(MAX_ENTRIES, MAX_TOTAL_BYTES);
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

  add({ level, source, msg, window, time = Date.now(), fields = {} }: LogRecord): void {
    const seq = this.buffer.cursor + 1;
    const kept = this.redactor.json(shrink(fields, MAX_FIELDS_BYTES)) as JsonObject;
    const json = JSON.stringify({
      seq,
      time: new Date(time).toISOString(),
      level,
      source,
      window,
      msg: this.redactor.text(stripVTControlCharacters(clip(msg, MAX_MESSAGE_LENGTH))),
      ...Object.fromEntries(Object.entries(kept).map(([key, value]) => [OWN_KEYS.has(key) ? `_${key}` : key, value])),
    });
    const entry = { seq, addedAt: now(), level, source, window, json };
    this.buffer.add(entry, json.length);
    if (isAtLeast(level, 'error')) this.errors = [...this.errors, json].slice(-MAX_RECENT_ERRORS);

    this.emit('added', entry);
  }

  /** Adds an entry of another buffer, under this one's next number. */
  copy(text: string): void {
    const seq = this.buffer.cursor + 1;
    const { level, source, window } = JSON.parse(text) as LogRecord;
    const json = renumbered(text, () => seq);
    this.buffer.add({ seq, addedAt: now(), level, source, window, json }, json.length);
  }

  /** Puts the entries of earlier starts before its own. The last of them has the number `cursor`. */
  putEarlierFirst(earlier: string[], cursor: number): void {
    const own = this.buffer;
    this.buffer = new RingBuffer(MAX_ENTRIES, MAX_TOTAL_BYTES);
    this.buffer.skip(cursor - earlier.length);
    for (const json of earlier) this.copy(json);
    if (own.droppedAfter(0) > 0) this.buffer.skip(own.droppedAfter(0));
    for (const { json } of own.after()) this.copy(json);
    this.errors = this.errors.map((json) => renumbered(json, (seq) => cursor + seq));
    this.earlierCursor = cursor;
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
  page<Entry>(filter: LogFilter, wanted: { since?: number; limit: number; maxBytes?: number }): EntryPage<Entry> {
    const matches = this.matching(filter, wanted.since ?? 0);
    const page = newest(this.buffer, matches, wanted, ({ json }) => JSON.parse(json) as Entry);
    // An error that has been fixed since must not pass for one of this start.
    const { earlierCursor } = this;
    const isEarlier = ({ seq, source }: StoredLog): boolean => seq <= earlierCursor && source !== 'command';
    if (!matches.slice(matches.length - page.entries.length).some(isEarlier)) return page;
    const hint = `Entries up to seq ${earlierCursor} are from before the app's last start. since=${earlierCursor} leaves them out.`;
    return { ...page, hint: [page.hint, hint].filter(Boolean).join(' ') };
  }

  recentErrors(): JsonObject[] {
    this.maskAgain();
    return this.errors.map(parse);
  }

  /** A page can log a password before the harness has learnt that it is one. */
  private maskAgain(): void {
    const { redactor } = this;
    if (this.maskedIn === redactor.known.generation) return;
    this.maskedIn = redactor.known.generation;
    const masked = (json: string): string => {
      if (!redactor.known.mayBeIn(json)) return json;
      const { seq, time, level, source, window, ...rest } = parse(json);
      return JSON.stringify({ seq, time, level, source, window, ...(redactor.json(rest) as JsonObject) });
    };
    this.errors = this.errors.map(masked);
    for (const entry of this.buffer.after()) {
      const { length } = entry.json;
      entry.json = masked(entry.json);
      this.buffer.grow(entry.seq, entry.json.length - length);
    }
  }
}

const parse = (json: string): JsonObject => JSON.parse(json) as JsonObject;

const renumbered = (json: string, next: (seq: number) => number): string =>
  json.replace(/^\{"seq":(\d+)/, (_start, seq: string) => `{"seq":${next(Number(seq))}`);

const isAtLeast = (level: Level, floor: Level): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(floor);

/** Searches the message and the fields, but not what every entry has, such as its time. */
function holdsWords(json: string, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = json.slice(json.indexOf('"msg":') + '"msg":'.length).toLowerCase();
  return words.every((word) => text.includes(JSON.stringify(word).slice(1, -1)));
}
