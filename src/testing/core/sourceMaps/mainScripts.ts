import { app } from 'electron';
import { subscribe } from 'node:diagnostics_channel';
import type { Debugger } from 'node:inspector';
import { createRequire, isBuiltin } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { orUndefined } from '../../../shared/orUndefined.js';
import { pathOf, processStartedAt } from '../../../shared/sourceMapFiles.js';
import { isDependency, isHarnessCode } from '../../../shared/stacks.js';
import { RunningScript } from './runningScript.js';

/** A module may log, or throw, between the start of its loading and the end. */
const LOAD_EVENTS = ['require:start', 'require:end', 'import:start', 'import:asyncEnd'];
const MAX_LOADS_REMEMBERED = 10_000;
const ELECTRONS_OWN = /[\\/](?:default_app|electron)\.asar[\\/]/;

interface ModuleLoad {
  id?: string;
  url?: string;
  parentFilename?: string;
  parentURL?: string;
}

/** The app's own scripts in the main process. Nothing is looked at before the first ask, and then only after a load. */
export class MainScripts {
  private scripts?: ReadonlyMap<string, RunningScript>;
  private pathsById = new Map<string, string>();
  /** Set while there may be scripts that `scripts` lacks, to the earliest time at which they can have loaded. */
  private loadingSince?: number = processStartedAt();
  /** A `require` in a handler comes again with each call, and loads nothing. */
  private readonly seenLoads = new Set<string>();

  /** By path. It is the same object for as long as nothing more has loaded. */
  all(): ReadonlyMap<string, RunningScript> {
    if (!this.scripts) this.followLoads();
    if (this.loadingSince !== undefined) this.scripts = this.scan(this.loadingSince);
    this.loadingSince = undefined;
    return this.scripts as ReadonlyMap<string, RunningScript>;
  }

  /** By V8's id for it. Undefined for a dependency's, and for one that a later load has replaced. */
  withId(scriptId: string): RunningScript | undefined {
    return this.all().get(this.pathsById.get(scriptId) ?? '');
  }

  /** An app that reloads its own modules does so once their files have changed. */
  expectReloads(): void {
    this.seenLoads.clear();
  }

  private followLoads(): void {
    for (const event of LOAD_EVENTS) {
      subscribe(`tracing:module.${event}`, (message) => {
        const { id, url, parentFilename, parentURL } = message as ModuleLoad;
        const name = String(id ?? url);
        const load = `${event} ${name} ${parentFilename ?? parentURL}`;
        if (isBuiltin(name) || name === 'electron' || this.seenLoads.has(load)) return;
        if (this.seenLoads.size >= MAX_LOADS_REMEMBERED) this.seenLoads.clear();
        this.seenLoads.add(load);
        this.loadingSince ??= Date.now();
      });
    }
  }

  private scan(loadedAfter: number): Map<string, RunningScript> {
    const appPath = app.getAppPath();
    const isOwn = (path: string): boolean =>
      isAbsolute(path) && !isDependency(path, appPath) && !isHarnessCode(path) && !ELECTRONS_OWN.test(path);
    const scripts = new Map(this.scripts);
    // Of two with one path, the later has replaced the earlier.
    const loaded = new Map(
      scriptsInV8().map((script) => [orUndefined(() => pathOf(script.url, appPath)) ?? '', script]),
    );
    this.pathsById = new Map(Array.from(loaded, ([path, { scriptId }]) => [scriptId, path]));
    for (const [path, { hash, sourceMapURL }] of loaded) {
      if (isOwn(path) && scripts.get(path)?.digest !== hash)
        scripts.set(path, new RunningScript(path, loadedAfter, hash, sourceMapURL));
    }
    // V8 forgets a module that has left no function behind, such as one of constants.
    for (const path of Object.keys(createRequire(join(appPath, 'package.json')).cache)) {
      // JSON outside the app is data, which the app may write itself.
      const isCode = path.endsWith('.json') ? path.startsWith(appPath) : !path.endsWith('.node');
      if (isCode && isOwn(path) && !scripts.has(path)) scripts.set(path, RunningScript.fromDisk(path, loadedAfter));
    }
    return scripts;
  }
}

/** Oldest first. V8 knows the map of code that is on no disk too, such as what tsx or ts-node has compiled. */
function scriptsInV8(): Debugger.ScriptParsedEventDataType[] {
  const scripts: Debugger.ScriptParsedEventDataType[] = [];
  // Not imported, so that the app's start does not pay for it.
  const session = new (process.getBuiltinModule('node:inspector').Session)();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.push(params));
  // A session on this thread reports every script before `post` returns.
  session.post('Debugger.enable');
  session.disconnect();
  return scripts.sort((a, b) => Number(a.scriptId) - Number(b.scriptId));
}
