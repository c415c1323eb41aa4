import { LEVELS, type Level, type LogRecord } from './logBuffer.js';

/** The names that winston, syslog and others have, beside those of the logs. */
const OTHER_NAMES: Record<Level, string[]> = {
  trace: ['silly'],
  debug: ['verbose'],
  info: ['notice', 'http'],
  warn: ['warning'],
  error: ['err'],
  fatal: ['crit', 'critical', 'alert', 'emerg'],
};

const MAX_HEAD_LENGTH = 200;
const MAX_WORDS_BEFORE = 5;
/** A time, a label in brackets or a separator. */
const BEFORE_LEVEL = /^(?:\d.*[-:/.].*|\[.*|.*\]:?|\(.*\):?|[AP]M|\W+)$/;
const BARE_OR_MARKED = /^[[(<]?([a-z]+)[\])>]?:?$/i;
const LOGFMT_LEVEL = /^(?:\w+=(?:"[^"]*"|\S*) )*?(?:level|lvl)="?(\w+)/;
const THROWN = /^(?:Uncaught )?\w*(?:Error|Exception)(?: \[\w+\])?:/;
/** As the `debug` package prints to a pipe, and to a terminal. */
const DEBUG_LINE = /^\d{4}-\d\d-\d\dT[\d:.]+Z \S+ | \+\d+(?:ms|[smhd])$/;

export function levelNamed(name: string): Level | undefined {
  const word = name.toLowerCase();
  return LEVELS.find((level) => level === word || OTHER_NAMES[level].includes(word));
}

/** The level that a line begins with. In a sentence such as "Error handling is on", the word is none. */
export function levelIn(line: string): Level | undefined {
  const head = line.slice(0, MAX_HEAD_LENGTH);
  for (const [index, word] of head
    .trim()
    .split(/\s+|(?<=\])(?=\[)/, MAX_WORDS_BEFORE + 1)
    .entries()) {
    const name = BARE_OR_MARKED.exec(word)?.[1];
    const standsOut =
      name && (name !== word || name === name.toUpperCase() || (index > 0 && name === name.toLowerCase()));
    const level = standsOut && levelNamed(name);
    if (level) return level;
    if (!BEFORE_LEVEL.test(word)) break;
  }
  return THROWN.test(head) ? 'error' : levelNamed(LOGFMT_LEVEL.exec(head)?.[1] ?? '');
}

/** A line of the dev command's output. Its two streams come as one. */
export const commandRecord = (msg: string): LogRecord => ({ level: levelIn(msg) ?? 'info', source: 'command', msg });

/** The package keeps the names that are on in this variable. */
export const isDebugLine = (line: string): boolean => Boolean(process.env.DEBUG) && DEBUG_LINE.test(line);
