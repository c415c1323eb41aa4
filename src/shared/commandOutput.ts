// Which of the lines that the dev command has printed are worth a reader's time, and what they say has gone wrong.
import { clip } from './values/json.js';

const SHOWN_LINES = 20;
/** An error may be followed by a long stack, and a dump of its fields. */
export const SEARCHED_LINES = 100;
const MAX_LINE_LENGTH = 300;

/** What Chromium says of a machine with no desktop, and the frames of a tool's own stack. */
const NOISE = /^\[\d+:[\d/.]+:(?:ERROR|WARNING):.*(?:dbus|bus\.cc|gpu|viz|Gtk)|^\s+at .*(?:node_modules|node:)/;
const ERROR =
  /^\W*(?:Uncaught )?\w*Error\b.*:|\bERROR\b\]?:? |\bFATAL\b|error TS\d+:|(?:Build|Transform) failed|error during build/;
const BUILD_FAILED = /(?:Build|Transform) failed|error during build|✘ \[ERROR\]/;
/** Rollup has no heading, and names the file under its message. */
const FILE_OF_ERROR = /^file: /;
const BUILD_GOES_ON = /build started|built in|build finished|Starting incremental compilation/i;
/** The path of a file, with a line. */
const PLACE = /[a-z>][:(]\d+[:,]\d+/i;

/** The last lines, and before them the newest error if that is further back. */
export function excerptOf(output: string[]): string[] {
  const lines = output.filter((line) => !NOISE.test(line)).map((line) => clip(line, MAX_LINE_LENGTH));
  const start = newestError(lines);
  if (start < 0 || start >= lines.length - SHOWN_LINES) return lines.slice(-SHOWN_LINES);
  return [...lines.slice(start, start + SHOWN_LINES / 2), '…', ...lines.slice(1 - SHOWN_LINES / 2)];
}

/** The first lines of the newest error, as far as one that says where it is. */
export function errorIn(excerpt: string[]): string | undefined {
  const start = newestError(excerpt);
  if (start < 0) return undefined;
  const lines = excerpt.slice(start, start + 4);
  const withPlace = lines.findIndex((line) => PLACE.test(line));
  return lines
    .slice(0, withPlace < 0 ? 1 + Number(!/: /.test(lines[0] as string)) : withPlace + 1)
    .map((line) => line.trim())
    .join(' ');
}

/** Its first line. A heading such as "Build failed" and the message under it are one error. A later build outdates it. */
function newestError(lines: string[]): number {
  let start = lines.findLastIndex((line) => ERROR.test(line) || BUILD_GOES_ON.test(line));
  if (!ERROR.test(lines[start] ?? '')) return -1;
  for (let more = 0; more < 2 && start > 0 && ERROR.test(lines[start - 1] as string); more++) start--;
  return start;
}

/** What the output says of a process that has aborted. V8 prints the first whatever Chromium's log level. */
export function abortIn(excerpt: string[]): string | undefined {
  if (excerpt.includes('<--- Last few GCs --->')) return 'A JavaScript heap has run out of memory.';
  return excerpt.findLast((line) => /:FATAL:|^FATAL ERROR/.test(line));
}

/** Where the report of the newest failed build begins. It has an `end` if another build has begun since. */
export function failedBuildIn(lines: string[]): { start: number; end?: number } | undefined {
  const last = lines.findLastIndex((line) => BUILD_FAILED.test(line) || FILE_OF_ERROR.test(line));
  if (last < 0) return undefined;
  const heading = lines.findLastIndex((line, index) => index >= last - 2 && BUILD_FAILED.test(line));
  const end = lines.findIndex((line, index) => index > last && BUILD_GOES_ON.test(line));
  return { start: heading < 0 ? Math.max(0, last - 1) : heading, end: end < 0 ? undefined : end };
}
