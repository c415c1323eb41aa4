// Stacks as a reader wants them: without the harness's own frames, and with runs of library frames folded.
import { relative, sep } from 'node:path';
import { ANONYMOUS } from './scriptNames.js';
import { stackAbove } from './stackAbove.js';
import { clip } from './values/json.js';

export interface StackFrame {
  name?: string;
  /** A path or a URL. */
  path: string;
  /** From 1, as the column is. A built-in, such as `Array.map`, has none. */
  line?: number;
  column?: number;
  /** The path is a source file's, but the line is one of the code that was made from it. */
  isGenerated?: boolean;
}

const OWN_PATH =
  /^electron-dev-harness:|[\\/]electron-dev-harness(?:[\\/]dist|-\d+-\w{6})[\\/]|[\\/]dist[\\/]testing[\\/]chunk-\w{8}\./;
/** The steps from Electron to a handler, and from the harness to the code that it runs. */
const PLUMBING = /^node:(?:electron\/js2c\/browser_init|async_hooks|internal\/async_local_storage|inspector)/;
const DEV_SERVER_CLIENT = /^https?:\/\/[^/]*\/@(vite|react-refresh)\b/;
const PACKAGE = /.*node_modules[\\/](?:\.vite[\\/]deps[\\/]([^.?]+)|((?:@[^\\/]+[\\/])?[^\\/]+))/;
const MAX_LIBRARIES_NAMED = 3;
const MAX_MESSAGE_LENGTH = 300;

/** A longer line holds a whole `data:` URL, or is no frame. */
const MAX_FRAME_LENGTH = 2000;
const FRAME_LINES = /(?:\n +at .+)+/g;
const NAMED_FRAME = /^ +at (?<name>.+?) \((?<path>.+?):(?<line>\d+):(?<column>\d+)\)(?<rest>.*)/;
const BARE_FRAME = /^ +at (?:(?<name>async) )?(?<path>.+?):(?<line>\d+):(?<column>\d+)(?<rest>.*)/;
const BUILT_IN_FRAME = /^ +at (?<name>.+?) \((?<path><anonymous>|native|index \d+)\)(?<rest>.*)/;

let ownFolder: string | undefined;

/** A linked package is in a folder of any name. In an app's bundle there is none, and its map has the package's name. */
function findOwnFolder(): string {
  const script = stackAbove(findOwnFolder, 1)[0]?.getFileName() ?? '';
  return /^(?:file:\/\/)?(.*[\\/]dist[\\/])testing[\\/][\w-]+\.[cm]js$/.exec(script)?.[1] ?? '';
}

export function isHarnessCode(path: string): boolean {
  ownFolder ??= findOwnFolder();
  return OWN_PATH.test(path) || (ownFolder !== '' && path.includes(ownFolder));
}

/** The app itself may be installed in a `node_modules`. */
export function isDependency(path: string, appPath?: string): boolean {
  if (!path.includes('node_modules')) return false;
  const fromApp = appPath === undefined ? path : relative(appPath, path.replace(/^file:\/\//, ''));
  return (fromApp.startsWith(`..${sep}`) ? path : fromApp).split(/[\\/]/).includes('node_modules');
}

/** The package that a script belongs to, unless it is the app's own. */
export function libraryOf(path: string, appPath?: string): string | undefined {
  if (path.startsWith('node:')) return path.startsWith('node:electron') ? 'electron' : 'node';
  if (path.includes('default_app.asar')) return 'electron';
  if (!isDependency(path, appPath)) return DEV_SERVER_CLIENT.exec(path)?.[1];
  const [, prebundled, installed] = PACKAGE.exec(path) ?? [];
  return prebundled ?? installed;
}

/** Whether running code has a source's name: a dev server's for what a browser cannot run, or that of webpack's `eval`. */
export const isNamedLikeSource = (url: string): boolean =>
  /^webpack-internal:|^webpack:.*\?$|^https?:[^?]*\.(?:[cm]?tsx?|jsx|vue|svelte)(?:\?|$)/.test(url);

/** As `path:line:column`, or as much of that as the frame has. */
export function formatPlace({ path, line, column, isGenerated }: StackFrame): string {
  const place = [path, line, column].filter((part) => part !== undefined).join(':');
  return isGenerated ? `${place} [generated]` : place;
}

/** Reads `path:line:column`. */
export function parsePlace(place: string): StackFrame | undefined {
  const [, path, line, column] = /^(.+):(\d+):(\d+)$/.exec(place) ?? [];
  return path === undefined ? undefined : { path, line: Number(line), column: Number(column) };
}

function formatFrame(frame: StackFrame): string {
  const { name } = frame;
  if (name === 'async') return `async ${formatPlace(frame)}`;
  return name ? `${name} (${formatPlace(frame)})` : formatPlace(frame);
}

const isFold = (line: string): boolean => line.startsWith('... ');

/** One line a frame, such as `save (/app/notes.ts:4:9)`, and for a run of library frames `... 7 frames in react-dom`. */
export function formatFrames(frames: StackFrame[], appPath?: string): string[] {
  const lines: string[] = [];
  let run: { frame: StackFrame; library?: string }[] = [];
  const endRun = (): void => {
    const libraries = [...new Set(run.flatMap(({ library }) => library ?? []))];
    const named = libraries.slice(0, MAX_LIBRARIES_NAMED).join(', ');
    const others = libraries.length > MAX_LIBRARIES_NAMED ? ' and others' : '';
    if (run.length > 1) lines.push(`... ${run.length} frames in ${named}${others}`);
    else lines.push(...run.map(({ frame }) => formatFrame(frame)));
    run = [];
  };
  for (const frame of withoutHarness(frames)) {
    const library = libraryOf(frame.path, appPath);
    // The innermost frame says what failed, whoever's it is.
    if (lines.length > 0 && (library || (run.length > 0 && frame.line === undefined))) {
      run.push({ frame, library });
      continue;
    }
    endRun();
    lines.push(formatFrame(frame));
  }
  endRun();
  return lines;
}

function withoutHarness(frames: StackFrame[]): StackFrame[] {
  const isOwn = frames.map(({ path }, index) => isHarnessCode(path) || (index > 0 && PLUMBING.test(path)));
  let isBelowHarness = false;
  return frames.filter(({ path, line }, index) => {
    // The harness enters a page by a script of one line, and stands between an emitter and its listeners.
    const isEmitter = path === 'node:events' && index > 0;
    const hasLedThere = line === undefined || (path === ANONYMOUS && line === 1) || isEmitter;
    isBelowHarness = isOwn[index] || (isEmitter && isOwn[index + 1]) || (isBelowHarness && hasLedThere);
    return !isBelowHarness;
  });
}

/** `rest` is what a console has printed after the stack, on its last line. */
function parseFrame(text: string): { frame: StackFrame; rest: string } | undefined {
  // The frame of an `eval` has two places, and the one that counts is in no file.
  if (text.length > MAX_FRAME_LENGTH || text.includes('(eval at ')) return undefined;
  const found = (NAMED_FRAME.exec(text) ?? BUILT_IN_FRAME.exec(text) ?? BARE_FRAME.exec(text))?.groups;
  if (!found) return undefined;
  const { name, path = '', line, column, rest = '' } = found;
  return { frame: line ? { name, path, line: Number(line), column: Number(column) } : { name, path }, rest };
}

/** The frames of every stack in a text. */
export function framesIn(text: string): StackFrame[] {
  const lines = text.match(FRAME_LINES)?.flatMap((stack) => stack.split('\n')) ?? [];
  return lines.flatMap((line) => parseFrame(line)?.frame ?? []);
}

/** The text with each of its stacks formatted anew, from the frames that `locate` gives for those that it has. */
export function rewriteStacks(text: string, locate: (frame: StackFrame) => StackFrame, appPath?: string): string {
  return text.replace(FRAME_LINES, (stack) => {
    let rewritten = '';
    let frames: StackFrame[] = [];
    let indent = '';
    const flush = (after: string): void => {
      const lines = formatFrames(frames, appPath).map((line) => `\n${indent}${isFold(line) ? '' : 'at '}${line}`);
      rewritten += lines.join('') + after;
      frames = [];
    };
    for (const line of stack.slice(1).split('\n')) {
      const parsed = parseFrame(line);
      if (!parsed) {
        flush(`\n${line}`);
        continue;
      }
      if (frames.length === 0) indent = line.slice(0, line.indexOf('at '));
      frames.push(parsed.frame.line === undefined ? parsed.frame : locate(parsed.frame));
      if (parsed.rest) flush(parsed.rest);
    }
    flush('');
    return rewritten;
  });
}

/** A logged error in one line, with its first frame. Undefined if it has no stack. */
export function errorWithPlace(text: string): string | undefined {
  const [, message = '', frame] = /^([^]*?)\n +at (.*)/.exec(text) ?? [];
  return frame && `${clip(message, MAX_MESSAGE_LENGTH)}, at ${frame}`;
}
