import { encodedMappings, TraceMap } from '@jridgewell/trace-mapping';
import { digestOf } from '../../../shared/lazyCrypto.js';
import type { LineLengths } from '../../../shared/slippedMap.js';
import { originalPlace, parseMap, type Place } from '../../../shared/sourceMapFiles.js';
import { isDependency, isHarnessCode } from '../../../shared/stacks.js';

/** For anything else, such as `icon.png` or `worker.ts?nodeWorker`, a map has the module that a plugin made of it. */
export const CODE_FILE = /^[^?]*\.(?:[cm]?[jt]sx?|vue|svelte)$/;

export interface MappedSource {
  /** A path where it is on disk, and otherwise a URL. */
  path: string;
  /** Of the file's text as it was built, if the map has that. */
  digest?: string;
}

/** The little that is kept of a source map, so that it outlasts a rebuild. The whole can take many megabytes. */
export class ScriptMap {
  /** The app's own. */
  readonly sources: MappedSource[];
  readonly paths: string[];
  readonly mappings: string;
  private readonly places = new Map<string, Place | undefined>();
  private readonly lengths: LineLengths;
  private decoded?: WeakRef<TraceMap>;

  /** Throws if it is no map. `base` is what its sources are relative to, and `code` what it is the map of. */
  constructor(json: string, base: string, appPath: string, code: string | undefined) {
    const { map, paths, lengths } = parseMap(json, base, appPath, code);
    this.lengths = lengths;
    this.paths = paths;
    this.mappings = encodedMappings(map);
    this.sources = paths.flatMap((path, index) => {
      if (isDependency(path, appPath) || isHarnessCode(path)) return [];
      lengths.ofSource(index);
      const text = map.sourcesContent?.[index];
      const isFilesText = typeof text === 'string' && CODE_FILE.test(map.sources[index] ?? '');
      return { path, digest: isFilesText ? digestOf(text) : undefined };
    });
    lengths.dropTexts();
  }

  /** Both count from 1, as in a stack. */
  placeOf(line: number, column: number): Place | undefined {
    const key = `${line}:${column}`;
    if (!this.places.has(key)) {
      const map =
        this.decoded?.deref() ?? new TraceMap({ version: 3, names: [], sources: [], mappings: this.mappings });
      this.decoded = new WeakRef(map);
      this.places.set(key, originalPlace({ map, paths: this.paths, lengths: this.lengths }, line - 1, column - 1));
    }
    return this.places.get(key);
  }
}
