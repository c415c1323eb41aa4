import { app } from 'electron';
import { isAbsolute, relative } from 'node:path';
import { tellsPreloadPath } from '../../core/electronInternals.js';
import type { Core } from '../../core/feature.js';
import { scriptsOf } from '../../core/sourceMaps/pageScripts.js';
import type { RunningScript } from '../../core/sourceMaps/runningScript.js';
import { isBuildOutput } from './buildOutput.js';
import { FileChanges } from './fileChanges.js';
import { ScriptSources } from './scriptSources.js';

const MAX_LISTED = 10;
/** An app with more files than this and no bundle among the first is not bundled. */
const MAX_SEARCHED_FOR_BUNDLE = 20;
const NO_PRELOAD_PATH =
  "This Electron does not name a window's preload, so the harness cannot tell whether that is stale. Reload after each build of it.";

type Scripts = { values(): Iterable<RunningScript> };

/** The source files of the main process and the preloads that differ from the code that runs. */
export class StaleCode {
  private readonly changes = new FileChanges();
  /** The main process's, then each document's. Each is replaced when its scripts change. */
  private groups: Scripts[] = [];
  private sources = new Map<RunningScript, ScriptSources>();
  private listed: string[] = [];
  private hasWarned = false;

  constructor(private readonly core: Core) {}

  /** Whether an edit of this file would make the list name it. */
  follows(path: string): boolean {
    return [...this.sources.values()].some((sources) => sources.has(path));
  }

  /** From the app's folder, and cut to a few. `isThorough` does not rely on the system to report changes. */
  list(isThorough = false): string[] {
    const changed = this.changes.take(isThorough);
    if (changed.size > 0) {
      this.core.places.main.expectReloads();
      for (const sources of this.sources.values()) sources.update(changed);
    }
    if (this.followScripts() || changed.size > 0) {
      const paths = [...new Set([...this.sources.values()].flatMap((sources) => sources.stale()))];
      const omitted = paths.length - MAX_LISTED;
      this.listed = [...paths.slice(0, MAX_LISTED).map(shown), ...(omitted > 0 ? [`… ${omitted} more`] : [])];
    }
    return this.listed;
  }

  /** Tells whether anything has loaded, or gone, since the last time. */
  private followScripts(): boolean {
    const { pages, places } = this.core;
    const preloads = pages.all().flatMap((page) => (page.hasRenderer ? [scriptsOf(page).preloaded] : []));
    const groups = [places.main.all(), ...preloads];
    if (groups.length === this.groups.length && groups.every((group, index) => group === this.groups[index]))
      return false;
    this.groups = groups;
    if (pages.all().some(({ contents, preload }) => preload.hasSeenWiring && !tellsPreloadPath(contents)))
      this.core.warn(NO_PRELOAD_PATH);
    const known = this.sources;
    this.sources = new Map();
    for (const group of groups) {
      const added: ScriptSources[] = [];
      for (const script of group.values()) {
        if (this.sources.has(script)) continue;
        const sources = known.get(script) ?? new ScriptSources(script, (path) => this.changes.add(path));
        this.sources.set(script, sources);
        if (!known.has(script)) added.push(sources);
      }
      this.warnOfMissingMap(added);
    }
    return true;
  }

  private warnOfMissingMap(added: ScriptSources[]): void {
    if (this.hasWarned) return;
    const unmapped = added.filter(({ isUnmapped }) => isUnmapped).slice(0, MAX_SEARCHED_FOR_BUNDLE);
    const bundle = unmapped.find(({ script }) => isBuildOutput(script, app.getAppPath()));
    if (!bundle) return;
    this.hasWarned = true;
    this.core.warn(
      `${shown(bundle.script.path)} has no source map, so the harness cannot tell whether it is older than its source, and stacks show its own lines. ` +
        'Turn maps on for main and the preloads: build.sourcemap in Vite, --sourcemap in electron-vite and esbuild, devtool "source-map" in webpack, sourceMap and inlineSources in tsc.',
    );
  }
}

function shown(path: string): string {
  const fromApp = relative(app.getAppPath(), path);
  return fromApp.startsWith('..') || isAbsolute(fromApp) ? path : fromApp;
}
