import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { digestOf } from '../../../shared/lazyCrypto.js';
import { changedAt, hasDigest, readText } from '../../core/sourceMaps/fileContent.js';
import { RunningScript } from '../../core/sourceMaps/runningScript.js';
import { CODE_FILE, type MappedSource, type ScriptMap } from '../../core/sourceMaps/scriptMap.js';

/**
 * A build has read a file that was last changed this long before it ended. If its map says otherwise, a plugin has
 * rewritten the text. A file that was saved later may have come too late for it.
 */
const LONGEST_BUILD_MS = 60_000;

interface Expected {
  /** Of the text that runs. Undefined if all that is known is that the file has changed since. */
  digest?: string;
  differs: boolean;
}

/** The files that one running script came from, and which of them now hold something else. */
export class ScriptSources {
  /** Neither the running script nor a later build of it has a map. */
  isUnmapped = false;
  private map?: ScriptMap;
  private sources = new Map<string, Expected>();
  /** The script's own file, unless that is a source which was compiled as it loaded. */
  private output?: Expected;

  /** `follow` is given each file before it is read, so that no change falls in between. */
  constructor(
    readonly script: RunningScript,
    private readonly follow: (path: string) => void,
  ) {
    for (const path of [script.path, script.mapPath]) if (path) follow(path);
    this.compareAll();
  }

  /** A bundle is named only if no source accounts for its change, as after an edit of the build's settings. */
  stale(): string[] {
    const paths = [...this.sources].filter(([, { differs }]) => differs).map(([path]) => path);
    return paths.length === 0 && this.output?.differs ? [this.script.path] : paths;
  }

  has(path: string): boolean {
    return this.sources.has(path);
  }

  update(changed: ReadonlySet<string>): void {
    const { script, output } = this;
    if (changed.has(script.path) || changed.has(script.mapPath ?? '')) {
      script.renewMap();
      if (script.map !== this.map) return this.compareAll();
      const text = output && readText(script.path);
      // A build may begin by emptying its folder.
      if (output) output.differs = (text !== undefined || this.isUnmapped) && !hasDigest(text, output.digest);
    }
    for (const path of changed) {
      const source = this.sources.get(path);
      if (source) source.differs = !hasDigest(readText(path), source.digest);
    }
  }

  private compareAll(): void {
    const { script } = this;
    const { path, digest, loadedAfter } = script;
    this.map = script.map;
    const isInPlace = this.map?.sources.some((source) => source.path === path);
    const differs = changedAt(path) > loadedAfter && existsSync(path) && !hasDigest(readText(path), digest);
    this.output = isInPlace ? undefined : { digest, differs };

    // If a rebuild has overwritten the map, the new one still names the files.
    const laterMap = !this.map && differs ? RunningScript.fromDisk(path, Infinity).map : undefined;
    this.isUnmapped = !this.map && !laterMap;
    const builtAt = isInPlace || laterMap ? loadedAfter : Math.min(script.mappedAt, changedAt(path));
    const sources: MappedSource[] =
      this.map?.sources ?? laterMap?.sources.map((source) => ({ path: source.path })) ?? [];
    this.sources = new Map();
    for (const source of sources.filter((each) => isOnDisk(each, builtAt))) {
      this.follow(source.path);
      // A file may be in a map twice: as itself, and with a query.
      if (source.digest || !this.sources.has(source.path)) this.sources.set(source.path, compare(source, builtAt));
    }
  }
}

/** A map also names modules that the bundler has made up. One that was deleted since the build does count. */
function isOnDisk({ path }: MappedSource, builtAt: number): boolean {
  if (!isAbsolute(path)) return false;
  if (existsSync(path)) return true;
  return CODE_FILE.test(path) && existsSync(dirname(path)) && changedAt(dirname(path)) > builtAt;
}

function compare({ path, digest }: MappedSource, builtAt: number): Expected {
  const age = builtAt - changedAt(path);
  if (digest) return { digest, differs: age < LONGEST_BUILD_MS && !hasDigest(readText(path), digest) };
  // With no text in the map, only the time can tell. From here on, the content does.
  const text = age >= 0 ? readText(path) : undefined;
  return text === undefined ? { differs: true } : { digest: digestOf(text), differs: false };
}
