// The records of pino, and the lines of JSON that it, winston and bunyan print.
import { hostname } from 'node:os';
import { levelNamed } from '../../../../shared/lineLevel.js';
import { LEVELS, type Level, type LogRecord } from '../../../../shared/logBuffer.js';
import { orUndefined } from '../../../../shared/orUndefined.js';
import { parseExactly, type JsonObject } from '../../../../shared/values/json.js';

/** An entry, apart from who has spoken. */
export type Said = Pick<LogRecord, 'level' | 'msg' | 'fields' | 'time'>;

/** From version 10, pino publishes each finished line here, whichever copy of it wrote it and wherever it goes. */
export const PINO_CHANNEL = 'tracing:pino_asJson:end';

export interface PinoMessage {
  instance: object;
  arguments: [object: unknown, message: unknown, level: number];
  /** Absent if a serialiser threw. */
  result?: string;
}

const HOSTNAME = hostname();
const TIME_KEYS = ['time', 'timestamp'];

export function pinoRecord({ instance, arguments: [object, , level], result = '{}' }: PinoMessage): Said {
  const ownKeys = ['level', 'time'].filter((key) => !Object.hasOwn(Object(object) as object, key));
  return record(parse(result), levelOf(level), messageKeyOf(instance), ownKeys, process.pid);
}

/** Undefined unless the line is a record with a level. */
export function recordInLine(line: string, pid: number | undefined): Said | undefined {
  const fields = line.startsWith('{"') ? orUndefined(() => parse(line)) : undefined;
  if (!fields) return undefined;
  const messageKey = 'msg' in fields ? 'msg' : 'message';
  const timeKey = TIME_KEYS.find((key) => key in fields);
  const levelKey = 'level' in fields ? 'level' : 'severity';
  const given = fields[levelKey];
  const isNumbered = typeof given === 'number' && given >= 10 && (timeKey || messageKey in fields);
  const level = isNumbered ? levelOf(given) : typeof given === 'string' && levelNamed(given);
  return level ? record(fields, level, messageKey, timeKey ? [levelKey, timeKey] : [levelKey], pid) : undefined;
}

/** `ownKeys` are those that the entry has in its own form. */
function record(fields: JsonObject, level: Level, messageKey: string, ownKeys: string[], pid?: number): Said {
  const msg = fields[messageKey] ?? '';
  for (const key of [messageKey, ...ownKeys]) delete fields[key];
  // The same on every line, unless the app logged a field of that name.
  if (fields.pid === pid) delete fields.pid;
  if (fields.hostname === HOSTNAME) delete fields.hostname;
  return { level, msg: typeof msg === 'string' ? msg : JSON.stringify(msg), fields };
}

const parse = (json: string): JsonObject => parseExactly(json) as JsonObject;

/** pino's levels run from 10 to 60, and a custom one counts as the nearest below it. */
function levelOf(number: number): Level {
  return LEVELS.findLast((_, index) => number >= (index + 1) * 10) ?? 'trace';
}

/** Each copy of pino keeps the option under a symbol of its own, on the root logger that children inherit from. */
function messageKeyOf(logger: object | null): string {
  if (!logger) return 'msg';
  const symbol = Object.getOwnPropertySymbols(logger).find(({ description }) => description === 'pino.messageKey');
  return symbol ? String(Reflect.get(logger, symbol)) : messageKeyOf(Object.getPrototypeOf(logger) as object | null);
}
