import { hostname } from 'node:os';
import { LEVELS, type Level, type LogRecord } from '../../../shared/logBuffer.js';
import type { JsonObject } from '../../../shared/values/json.js';

/** pino publishes each finished line here, whichever copy of pino wrote it and wherever it goes. */
export const PINO_CHANNEL = 'tracing:pino_asJson:end';

export interface PinoMessage {
  instance: object;
  arguments: [object: unknown, message: unknown, level: number];
  /** Absent if a serialiser threw. */
  result?: string;
}

const HOSTNAME = hostname();

export function pinoRecord(
  { instance, arguments: args, result = '{}' }: PinoMessage,
  mapStacks: (text: string) => string,
): Omit<LogRecord, 'source'> {
  const revive = (key: string, value: unknown, context?: { source?: string }): unknown =>
    key === 'stack' && typeof value === 'string' ? mapStacks(value) : keepLargeIntegers(value, context);
  const fields = JSON.parse(result, /\d{16}|"stack":"/.test(result) ? revive : undefined) as JsonObject;
  const messageKey = messageKeyOf(instance);
  const msg = fields[messageKey] ?? '';
  delete fields[messageKey];
  for (const key of ['level', 'time']) if (!Object.hasOwn(Object(args[0]) as object, key)) delete fields[key];
  // The same on every line, unless the app logged a field of that name.
  if (fields.pid === process.pid) delete fields.pid;
  if (fields.hostname === HOSTNAME) delete fields.hostname;
  return { level: levelOf(args[2]), msg: typeof msg === 'string' ? msg : JSON.stringify(msg), fields };
}

/** pino writes a BigInt as a bare number, which parsing would round. */
function keepLargeIntegers(value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? { $js: 'BigInt', value: source } : value;
}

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
