import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { now } from '../../../shared/clock.js';
import { MIB } from '../../../shared/limits.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import { clip, type JsonObject } from '../../../shared/values/json.js';
import { shrink } from '../../../shared/values/shrink.js';

export const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'] as const;
export const SOURCES = ['main', 'renderer'] as const;

export type Level = (typeof LEVELS)[number];
export type Source = (typeof SOURCES)[number];

export interface LogRecord {
  level: Level;
  source: Source;
  msg: string;
  window?: number;
  /** Epoch milliseconds. The default is now. */
  time?: number;
  fields?: JsonObject;
}

export interface LogFilter {
  level?: Level;
  source?: Source;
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
  private readonly stored = new Map<number, StoredLog>();
  // Apart from the rest, so that a flood of chatter does not push the errors out.
  private errors: string[] = [];
  private bytes = 0;
  private maskedIn = 0;
  cursor = 0;

  constructor(private readonly redactor: Redactor) {
    super();
    // One listener for each event stream.
    this.setMaxListeners(0);
  }

  add({ level, source, msg, window, time = Date.now(), fields = {} }: LogRecord): void {
    const seq = ++this.cursor;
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
    this.stored.set(seq, entry);
    this.bytes += sizeOf(json);
    if (isAtLeast(level, 'error')) this.errors = [...this.errors, json].slice(-MAX_RECENT_ERRORS);

    while (this.stored.size > MAX_ENTRIES || this.bytes > MAX_TOTAL_BYTES) {
      const oldest = this.oldestSeq;
      this.bytes -= sizeOf((this.stored.get(oldest) as StoredLog).json);
      this.stored.delete(oldest);
    }
    this.emit('added', entry);
  }

  /** Counts lines as dropped unread. Enough to fill the buffer must follow. */
  skip(count: number): void {
    this.cursor += count;
    this.stored.clear();
    this.bytes = 0;
  }

  /** Those after the entry `since`, oldest first. */
  matching({ level = 'trace', source, window, search = '' }: LogFilter, since: number): StoredLog[] {
    this.maskAgain();
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const matches: StoredLog[] = [];
    for (let seq = Math.max(since + 1, this.oldestSeq); seq <= this.cursor; seq++) {
      const entry = this.stored.get(seq) as StoredLog;
      const passes =
        isAtLeast(entry.level, level) &&
        (source ?? entry.source) === entry.source &&
        (window ?? entry.window) === entry.window;
      if (passes && holdsWords(entry.json, words)) matches.push(entry);
    }
    return matches;
  }

  /** How many of the entries after `since` are no longer kept. */
  droppedAfter(since: number): number {
    return Math.max(0, this.oldestSeq - 1 - since);
  }

  recentErrors(): JsonObject[] {
    this.maskAgain();
    return this.errors.map(parse);
  }

  /** A page can log a password before the harness has learnt that it is one. */
  private maskAgain(): void {
    const { redactor } = this;
    if (this.maskedIn === redactor.generation) return;
    this.maskedIn = redactor.generation;
    const masked = (json: string): string => {
      if (!redactor.mayHoldKnown(json)) return json;
      const { seq, time, level, source, window, ...rest } = parse(json);
      return JSON.stringify({ seq, time, level, source, window, ...(redactor.json(rest) as JsonObject) });
    };
    this.errors = this.errors.map(masked);
    for (const entry of this.stored.values()) {
      this.bytes -= sizeOf(entry.json);
      this.bytes += sizeOf((entry.json = masked(entry.json)));
    }
  }

  private get oldestSeq(): number {
    return this.cursor - this.stored.size + 1;
  }
}

const parse = (json: string): JsonObject => JSON.parse(json) as JsonObject;

/** V8 takes up to two bytes for a character. */
const sizeOf = (json: string): number => json.length * 2;

const isAtLeast = (level: Level, floor: Level): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(floor);

/** Searches the message and the fields, but not what every entry has, such as its time. */
function holdsWords(json: string, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = json.slice(json.indexOf('"msg":') + '"msg":'.length).toLowerCase();
  return words.every((word) => text.includes(JSON.stringify(word).slice(1, -1)));
}
