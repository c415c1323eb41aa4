// Which of a process's scripts hold the app's own code.
import { isAbsolute } from 'node:path';
import { libraryOf } from '../../../shared/stacks.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import type { Script } from '../../core/debugger/script.js';
import type { Page } from '../../core/pages/page.js';
import { isServedLocally } from '../../core/sourceMaps/servedScript.js';
import { libraryAt, ScriptCode } from './scriptCode.js';

/** A large map takes seconds to read, and recordings come in runs. */
const KEEP_MS = 5 * 60_000;
/** Electron puts this before the first line of each file that a renderer loads with `require`. */
const MODULE_WRAPPER = /^\(function \(exports, require, module, [^)]*\) \{ return function \([^)]*\) \{ /;

export interface AppScript {
  script: Script;
  target: DebugTarget;
  /** Set if all of it is a library's. */
  library?: string;
  /** Resolves once `code` is set, or cannot be. */
  read: Promise<unknown>;
  code?: ScriptCode;
  /** It may hold the app's code, and has not been read. */
  isUnread: boolean;
}

/** For each process, those of its latest document. */
const known = new Map<DebugTarget, { document?: number; codes: Map<string, Promise<ScriptCode | undefined>> }>();
let forgetting: NodeJS.Timeout | undefined;

export const forgetScripts = (): void => known.clear();

/** Starts to read it, since a page that navigates takes its scripts along. */
export function appScript(script: Script, target: DebugTarget, page?: Page): AppScript {
  const library = libraryAt(script.path) ?? otherSiteOf(script.path, page);
  // Code that `vm` or an `eval` has compiled may have any name.
  const isFile = isAbsolute(script.path) || script.path.includes('://');
  if (library || !isFile) return { script, target, library, read: Promise.resolve(), isUnread: false };
  const read = codeOf(script, target, page?.document).then(
    (code) => Object.assign(entry, { code, isUnread: false }),
    () => {},
  );
  const entry: AppScript = { script, target, read, isUnread: true };
  return entry;
}

/** As `chunk-KD50BIOF`, or from Vite 8 `react-KD50BIoF`. */
const SHARED_CHUNK = /^chunk-|-(?=.*[A-Z])[\w-]{8}$/;

/** Vite puts what several packages share into a file with a made-up name. This names it for most of what it holds. */
export async function nameSharedChunk(entry: AppScript): Promise<void> {
  if (!SHARED_CHUNK.test(entry.library ?? '')) return;
  const { scriptSource } = await entry.target.send('Debugger.getScriptSource', { scriptId: entry.script.id });
  const headings = [...scriptSource.matchAll(/^\/\/(?:#region)? (\S*node_modules\/\S+)$/gm)];
  const sizes = new Map<string | undefined, number>();
  for (const [order, { index, 1: path }] of headings.entries()) {
    const name = libraryOf(path as string);
    sizes.set(name, (sizes.get(name) ?? 0) + (headings[order + 1]?.index ?? scriptSource.length) - index);
  }
  entry.library = [...sizes].sort(([, a], [, b]) => b - a)[0]?.[0] ?? entry.library;
}

function otherSiteOf(path: string, page?: Page): string | undefined {
  const url = /^https?:/.test(path) ? URL.parse(path) : null;
  if (!url || !page || page.contents.isDestroyed() || isServedLocally(url)) return undefined;
  return url.origin === URL.parse(page.contents.getURL())?.origin ? undefined : url.host;
}

function codeOf(script: Script, target: DebugTarget, document?: number): Promise<ScriptCode | undefined> {
  (forgetting ??= setTimeout(forgetScripts, KEEP_MS).unref()).refresh();
  const earlier = known.get(target);
  const codes = earlier && earlier.document === document ? earlier.codes : new Map();
  known.set(target, { document, codes });
  const key = `${script.id} ${script.hash}`;
  const code: Promise<ScriptCode | undefined> = codes.get(key) ?? read(script, target);
  codes.set(key, code);
  code.catch(() => codes.delete(key));
  return code;
}

async function read(script: Script, { send }: DebugTarget): Promise<ScriptCode | undefined> {
  const [{ scriptSource }, start, loaded] = await Promise.all([
    send('Debugger.getScriptSource', { scriptId: script.id }),
    script.start(),
    script.map(),
  ]);
  const wrapper = MODULE_WRAPPER.exec(scriptSource)?.[0].length ?? 0;
  return start && new ScriptCode(script, scriptSource, { ...start, column: start.column + wrapper }, loaded);
}
