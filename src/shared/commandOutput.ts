// Which of the lines that the dev command has printed are worth a reader's time, and what they say has gone wrong.
import { clip } from './values/json.js';

const SHOWN_LINES = 20;
/** An error may be followed by a long stack, and a dump of its fields. */
export const SEARCHED_LINES = 100;
const MAX_LINE_LENGTH = 300;

/** What Chromium says of a machine with no desktop, and the frames of a tool's own stack. */
const NOISE = /^\[\d+:[\d/.]+:(?:ERROR|WARNING):.*(?:dbus|bus\.cc|gpu|viz|Gtk)|^\s+at .*(?:node_modules|node:)/;
const ERROR =
  /^\W*(?:Uncaught )?\w*Error\b.*:|\bERROR\b\]?:? |\bFATAL\b|error TS\d+:|(?:Build|Transform) failed|error during build|^Error launching app/;
const BUILD_FAILED = /(?:Build|Transform) failed|error during build|✘ \[ERROR\]/;
const BUILD_GOES_ON = /build started|built in|build finished/i;
/** The path of a file, with a line. */
const PLACE = /[\w>][:(]\d+[:,]\d+/;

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

/** V8 prints this whatever Chromium's log level. */
export const tellsOfFullHeap = (excerpt: string[]): boolean => excerpt.includes('<--- Last few GCs --->');

/** The index of the line which says that the newest build has failed, or -1. */
export function failedBuildIn(lines: string[]): number {
  const last = lines.findLastIndex((line) => BUILD_FAILED.test(line) || BUILD_GOES_ON.test(line));
  return BUILD_FAILED.test(lines[last] ?? '') ? last : -1;
}
