import type { Protocol } from 'devtools-protocol';
import { app } from 'electron';
import { basename } from 'node:path';
import { perObject } from '../../../shared/perObject.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import type { Script } from '../../core/debugger/script.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';

/** Each holds the app up for a few milliseconds. */
const MAX_EXCEPTIONS = 200;
/** V8 describes the whole stack at each pause, which takes half a second for this many frames. */
const MAX_FRAMES_IN_ALL = 10_000;
const MAX_FRAMES = 50;
/** A timer or an event has callers too, but they do not get what it throws. */
const PASSES_ERRORS_ON = /^(?:await|Promise\.)/;
const WHOLE_SCRIPT = [{ lineNumber: 0, columnNumber: 0 }];

/** The last watcher to leave clears what any of them has set. */
const ignoredScriptsOf = perObject<DebugTarget, Set<string>>(() => new Set());

export interface Thrown {
  /** An error's name and message, or the value. */
  text: string;
  /** It is an object but no error, of which each place that reports it shows something else. */
  isPlainObject: boolean;
  /** Innermost first, with the code that awaits it. */
  stack: Protocol.Debugger.Location[];
  /** V8 has found no `catch` on the stack. */
  isUncaught: boolean;
}

/** Hears what is thrown in one process, from `start` to `stop`. */
export class ExceptionWatcher {
  hasGivenUp = false;
  private heard = 0;
  private framesHeard = 0;
  /** An error that is thrown on has the same stack again. */
  private readonly thrown = new Map<string, Thrown>();
  private readonly undo: (() => Promise<unknown>)[] = [];
  private ended?: Promise<unknown>;

  constructor(private readonly process: RecordedProcess) {}

  start(): Promise<unknown> {
    return Promise.all(this.process.liveTargets.map((target) => this.watch(target)));
  }

  async stop(): Promise<Thrown[]> {
    await this.end();
    return [...this.thrown.values()];
  }

  private end(): Promise<unknown> {
    return (this.ended ??= Promise.all(this.undo.map((undo) => undo())));
  }

  /** V8 passes over an exception that meets only ignored code on its way to a `catch`, so libraries' own stay out. */
  private watch(target: DebugTarget): Promise<unknown> {
    const patterns = libraryPatterns();
    const matched = new RegExp(patterns.join('|'));
    const ignoredIn = ignoredScriptsOf(target);
    const isLive = (): boolean => this.process.liveTargets.includes(target);
    // A script may have gone.
    const ignore = (scriptId: string, positions: Protocol.Debugger.ScriptPosition[]): Promise<unknown> =>
      target.send('Debugger.setBlackboxedRanges', { scriptId, positions }).catch(() => {});
    const ignoreLibrariesIn = ({ id, path }: Script): Promise<unknown> | undefined => {
      const { code, library } = this.process.scripts.get(id) ?? {};
      const ranges = library && !matched.test(path) ? WHOLE_SCRIPT : (code?.libraryRanges ?? []);
      if (ranges.length === 0 || this.ended || !isLive()) return undefined;
      ignoredIn.add(id);
      return ignore(id, ranges);
    };
    const hearScript = (script: Script): void =>
      void this.process.scripts.get(script.id)?.read.then(() => ignoreLibrariesIn(script));
    const hear = (paused: Protocol.Debugger.PausedEvent): void => this.hear(target, paused);

    target.on('threw', hear).on('script', hearScript);
    this.undo.push(async () => {
      target.off('threw', hear).off('script', hearScript);
      if (!isLive()) return;
      const unwatching = target.unwatchExceptions(this);
      // Ignored code would be missing from the stack of a page that is stuck, too.
      const clearing = target.isWatchingExceptions
        ? []
        : [
            target.send('Debugger.setBlackboxPatterns', { patterns: [] }),
            ...[...ignoredIn].map((id) => ignore(id, [])),
          ];
      if (clearing.length > 0) ignoredIn.clear();
      await Promise.all([unwatching, ...clearing]);
    });
    return Promise.all([
      target.send('Debugger.setBlackboxPatterns', { patterns }),
      ...[...target.scripts.values()].map(ignoreLibrariesIn),
      target.watchExceptions(this),
    ]);
  }

  private hear(
    target: DebugTarget,
    { reason, data, callFrames, asyncStackTrace }: Protocol.Debugger.PausedEvent,
  ): void {
    const value = data as (Protocol.Runtime.RemoteObject & { uncaught?: boolean }) | undefined;
    this.framesHeard += callFrames.length;
    if (++this.heard >= MAX_EXCEPTIONS || this.framesHeard > MAX_FRAMES_IN_ALL) {
      this.hasGivenUp = true;
      this.end().catch(() => {});
    }
    // React suspends by throwing a promise.
    if (!value || value.subtype === 'promise') return;
    const stack = callFrames.slice(0, MAX_FRAMES).map(({ location }) => location);
    for (let trace = asyncStackTrace; trace && PASSES_ERRORS_ON.test(trace.description ?? ''); trace = trace.parent)
      stack.push(...trace.callFrames.slice(0, MAX_FRAMES));

    const description = value.description ?? String(value.value);
    const hasStack = description.includes('\n    at ');
    const key = hasStack ? description : `${description} ${JSON.stringify(stack[0])}`;
    const isPlainObject = value.type === 'object' && value.subtype === undefined;
    const text = description.split('\n    at ')[0] as string;
    const thrown = this.thrown.get(key) ?? { text, isPlainObject, stack, isUncaught: false };
    // For a promise it is a guess, since a handler may be added later.
    thrown.isUncaught ||= reason === 'exception' && value.uncaught === true;
    this.thrown.set(key, thrown);
    if (isPlainObject && value.objectId) void describeObject(target, value.objectId, thrown).catch(() => {});
  }
}

/** Most libraries are known by their URL, which saves a command for each. The app itself may be in a `node_modules`. */
function libraryPatterns(): string[] {
  const appPath = app.getAppPath();
  const appFolder = appPath.includes('node_modules') ? basename(appPath).replace(/\W/g, '.') : '';
  return ['^node:', '^electron-dev-harness:', `${appFolder}.node_modules.`];
}

/** By its plain fields, which are read before the code goes on. No getter runs. */
async function describeObject({ send }: DebugTarget, objectId: string, thrown: Thrown): Promise<void> {
  const { result } = await send('Runtime.getProperties', { objectId, ownProperties: true });
  const fields = result.flatMap(({ name, value }) => (value && !value.objectId ? [[name, value.value]] : []));
  thrown.text = JSON.stringify(Object.fromEntries(fields));
}
