import { app } from 'electron';
import { isAbsolute, parse } from 'node:path';
import { MIB } from '../../../shared/limits.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { ANONYMOUS, SANDBOXED_PRELOAD } from '../../../shared/scriptNames.js';
import { pathOf, type Place } from '../../../shared/sourceMapFiles.js';
import {
  formatPlace,
  isHarnessCode,
  isNamedLikeSource,
  libraryOf,
  parsePlace,
  rewriteStacks,
  type StackFrame,
} from '../../../shared/stacks.js';
import { placeOf } from '../../../shared/values/briefly.js';
import type { Page } from '../pages/page.js';
import type { Pages } from '../pages/pages.js';
import { MainScripts } from './mainScripts.js';
import { followDocuments, scriptsOf, type DocumentScripts } from './pageScripts.js';
import type { RunningScript } from './runningScript.js';

/** A larger map takes long enough to read for a person to notice. */
const QUICK_MAP_SIZE = 2 * MIB;

/** Where a stack comes from: the main process, or the document that has these `scripts`. */
export interface Origin {
  scripts?: DocumentScripts;
  /** For a thread or a utility process, which loads scripts that main has not. */
  file?(path: string): RunningScript | undefined;
  /** Set if it is known to be from that page. In the preload's world, a script with no name is the preload. */
  world?: 'page' | 'preload';
  /** It is no error, so it is not worth a pause in an app that has been asked nothing. */
  isRoutine?: boolean;
}

/** From places in the running code to those that its author wrote. Without a map that fits, a place stays as it is. */
export class SourcePlaces {
  readonly main = new MainScripts();
  /** Whether a request has come yet. */
  isWanted = false;
  private readonly fetches = new Set<Promise<unknown>>();

  constructor(pages: Pages) {
    pages.on('added', followDocuments);
    pages.placeOfPreloadError = (page, error) => {
      const at = placeOf(error);
      const place = at && this.lineOf(at, { ...this.originIn(page), world: 'preload' });
      return place?.startsWith(ANONYMOUS) ? undefined : place;
    };
  }

  originIn(page: Page | undefined): Origin {
    return { scripts: page && scriptsOf(page) };
  }

  /** Fetches the maps that a dev server has for these frames. Undefined if there is nothing to wait for. */
  prepare(frames: StackFrame[], { scripts }: Origin): Promise<unknown> | undefined {
    const fetches = frames.flatMap(({ path, column }) => (column && isAppCode(path) && scripts?.fetch(path)) || []);
    if (fetches.length === 0) return undefined;
    const all = Promise.all(fetches).finally(() => this.fetches.delete(all));
    this.fetches.add(all);
    return all;
  }

  /** Resolves once those who were waiting for `prepare` have gone on. */
  async prepared(): Promise<void> {
    if (this.fetches.size === 0) return;
    await Promise.all(this.fetches);
    await new Promise(setImmediate);
  }

  /** Formats each stack in a text, such as an error's `stack` or a log message. Do so only once. */
  inText(text: string, origin: Origin = {}): string {
    return text.includes(' at ') ? rewriteStacks(text, (frame) => this.inStack(frame, origin), app.getAppPath()) : text;
  }

  /** From the `path:line:column` of an uncaught error to `path:line` in the source. */
  lineOf(at: string, origin: Origin = {}): string {
    const frame = parsePlace(at);
    if (!frame) return at;
    const place =
      frame.path === SANDBOXED_PRELOAD
        ? this.locate({ ...frame, path: ANONYMOUS }, { ...origin, world: 'preload' })
        : this.inStack(frame, origin);
    return formatPlace({ ...place, column: undefined });
  }

  /** For a frame from an error's `stack`, which the app may have mapped itself. */
  private inStack(frame: StackFrame, origin: Origin = {}): StackFrame {
    const mapped = this.locate(frame, origin);
    // tsx and ts-node run compiled code under its source's path, so only they could tell which of the two a line is in.
    return mapped.path === frame.path && !mapped.isGenerated && mapsItsOwnStacks() && isAbsolute(frame.path)
      ? frame
      : mapped;
  }

  /** For a frame as V8 has it. */
  locate(frame: StackFrame, origin: Origin = {}): StackFrame {
    const { path, line, column } = frame;
    if (line === undefined || !isAppCode(path)) return frame;
    const isQuick = (script?: { unreadMapSize: number }): boolean =>
      this.isWanted || !origin.isRoutine || (script?.unreadMapSize ?? 0) <= QUICK_MAP_SIZE;
    const inScript = (script: RunningScript | undefined, at: StackFrame): Place | undefined =>
      at.line && at.column && isQuick(script) ? script?.map?.placeOf(at.line, at.column) : undefined;

    if (path === ANONYMOUS) {
      const found = origin.world === 'preload' ? origin.scripts?.inSandboxedPreload(line, column ?? 1) : undefined;
      if (!found) return frame;
      const { script, ...inFile } = found;
      return { ...frame, ...inFile, ...inScript(script, inFile) };
    }
    const file = path.startsWith('file:') ? (orUndefined(() => pathOf(path, '')) ?? path) : path;
    if (isAbsolute(file)) return { ...frame, ...inScript(this.scriptAt(file, origin), frame) };

    const served = origin.scripts?.servedAt(path);
    const place = column && isQuick(served) ? served?.placeOf(line, column) : undefined;
    return place ? { ...frame, ...place } : { ...frame, isGenerated: isNamedLikeSource(path) };
  }

  private scriptAt(path: string, { scripts, world, file }: Origin): RunningScript | undefined {
    const inMain = world || file ? undefined : this.main.all().get(path);
    // A page can log any path, and on Windows to read one could call another machine.
    const isLocalScript = /\.[cm]?js$/.test(path) && parse(path).root === parse(app.getAppPath()).root;
    return inMain ?? (isLocalScript ? (file?.(path) ?? scripts?.file(path)) : undefined);
  }
}

const isAppCode = (path: string): boolean => !libraryOf(path, app.getAppPath()) && !isHarnessCode(path);

function mapsItsOwnStacks(): boolean {
  const format = Error.prepareStackTrace as { name: string } | undefined;
  return process.sourceMapsEnabled || (format !== undefined && format.name !== 'ErrorPrepareStackTrace');
}
