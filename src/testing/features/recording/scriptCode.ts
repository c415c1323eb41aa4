import { decodedMappings } from '@jridgewell/trace-mapping';
import { app } from 'electron';
import { digestOf } from '../../../shared/lazyCrypto.js';
import type { LoadedMap } from '../../../shared/sourceMapFiles.js';
import { formatPlace, isHarnessCode, isNamedLikeSource, libraryOf } from '../../../shared/stacks.js';
import type { Position, Script } from '../../core/debugger/script.js';
import { fileBehind } from '../../core/sourceMaps/servedScript.js';

/** Whose a piece of code is: the app's, at `path:line`, or a library's. */
export type Owner = { at: string; library?: undefined } | { at?: undefined; library: string };

export const HARNESS = 'harness';
const BUNDLER = 'bundler';
const BUNDLERS_OWN =
  /\0|[\\/]webpack[\\/](?:bootstrap|runtime|startup|before-startup|after-startup|universalModuleDefinition)|^webpack:.*\/external |(?:^|[\\/])(?:rolldown[:/]runtime|vite\/[\w-]+(?:\.js)?$)/;
/** A file with no map that is this long, or has a line that is, was hardly written by hand. */
const BUILT = { length: 200_000, lineLength: 2000 };
/** How far from a function's start its name may stand, as in `name = async (` or `async function* name(`. */
const NAME_DISTANCE = 24;
const NO_SOURCE = -1;
/** The numbers of one segment: its offset, and its source, line and name in the map. */
const FIELDS = 4;

export function libraryAt(path: string): string | undefined {
  if (isHarnessCode(path)) return HARNESS;
  return libraryOf(path, app.getAppPath()) ?? (BUNDLERS_OWN.test(path) ? BUNDLER : undefined);
}

interface Source {
  library?: string;
  path: string;
  /** For a source that a server has named by a URL, until its file has been looked for. */
  digest?: string;
}

/** One script's text, and whose each part of it is. Of the map it keeps only what is about the app's own code. */
export class ScriptCode {
  /** Where the script changes from the app's code to other code and back, as `Debugger.setBlackboxedRanges` takes it. */
  readonly libraryRanges: { lineNumber: number; columnNumber: number }[] = [];
  /** It has no map, though it has been through a build. */
  readonly lacksMap: boolean;
  /** It has a source file's name, but not its lines. */
  private readonly isGenerated: boolean;
  private readonly text: string;
  private readonly lineStarts = [0];
  private readonly sources: Source[];
  private readonly names: readonly string[];
  private readonly segments?: Int32Array;
  private readonly first: Position;

  /** `start` is where the file begins in the script. */
  constructor(
    script: Script,
    source: string,
    private readonly start: Position,
    loaded?: LoadedMap,
  ) {
    // A copy, since a slice would keep the inline map, which is most of a dev server's script.
    const mapAt = source.lastIndexOf('//# sourceMappingURL=data:');
    const text = (this.text = mapAt < 0 || !loaded ? source : structuredClone(source.slice(0, mapAt)));
    this.first = { line: script.firstLine, column: script.firstColumn };
    for (const { index, 0: end } of text.matchAll(/\r\n|[\n\r\u2028\u2029]/g)) this.lineStarts.push(index + end.length);
    const contents = loaded ? loaded.map.sourcesContent : [source];
    this.sources = (loaded?.paths ?? [script.path]).map((path, index) => {
      const library = libraryAt(path);
      const content = !library && path.includes('://') && contents?.[index];
      return { library, path, digest: content ? digestOf(content) : undefined };
    });
    this.names = loaded?.map.names ?? [];
    this.segments = loaded && this.index(loaded);
    this.isGenerated = !loaded && isNamedLikeSource(script.url);
    this.lacksMap = !loaded && (script.namesMap || this.isGenerated || this.looksBuilt());
  }

  /** Both count from 0, in the document if the script is part of one. */
  offsetOf(lineNumber: number, columnNumber = 0): number {
    const line = lineNumber - this.first.line;
    return (this.lineStarts[line] ?? this.text.length) + columnNumber - (line === 0 ? this.first.column : 0);
  }

  /** Undefined for what a build or Electron has added. */
  ownerAt(offset: number): Owner | undefined {
    const { segments, lineStarts, start } = this;
    const line = lastAtOrBefore(lineStarts, offset);
    if (offset < (lineStarts[start.line] as number) + start.column) return undefined;
    if (!segments) return this.ownerIn(0, line - start.line + this.first.line);
    const at = lastAtOrBefore(segments, offset, FIELDS);
    const [begins = 0, source = NO_SOURCE, sourceLine = 0] = at < 0 ? [] : segments.subarray(at, at + FIELDS);
    const reaches = begins >= (lineStarts[line] as number) || this.sources[source]?.library;
    return reaches ? this.ownerIn(source, sourceLine) : undefined;
  }

  isWhole(from: number, to: number): boolean {
    return from === 0 && to >= this.text.length;
  }

  /** A bundle's top level is that of many files, and no line of theirs. */
  topLevelOwner(): Owner | undefined {
    return this.sources.length === 1 ? this.ownerIn(0, this.segments ? 0 : this.first.line) : undefined;
  }

  /** What the source calls the function that begins about here, which a build may have renamed. */
  nameOf(name: string, offset: number): string {
    const { segments, text } = this;
    if (/^<\w+_initializer>$/.test(name)) return '(class fields)';
    if (!name || !segments) return name || '(anonymous)';
    const from = Math.max(0, offset - NAME_DISTANCE - name.length);
    const words = text.slice(from, offset + NAME_DISTANCE + name.length).matchAll(/(?<![\w$])[\w$]+(?=\s*[(=:])/g);
    const distanceOf = (found: number): number => (found < offset ? offset - found - name.length : found - offset);
    const [nearest] = [...words]
      .flatMap(({ 0: word, index }) => (word === name ? from + index : []))
      .sort((a, b) => distanceOf(a) - distanceOf(b));
    const at = nearest === undefined ? -1 : lastAtOrBefore(segments, nearest, FIELDS);
    return (segments[at] === nearest && this.names[segments[at + FIELDS - 1] as number]) || name;
  }

  /** React's hot reload adds a function that lists a component's hooks, and maps it to the component's line. */
  isAddedByTool(from: number, to: number): boolean {
    const listsNames = /^(?:function\s*\(\)\s*\{\s*return|\(\)\s*=>)\s*\[[\w$.,\s]*\]/.test(this.text.slice(from, to));
    return listsNames && /", (?:true|false),\s*$/.test(this.text.slice(Math.max(0, from - NAME_DISTANCE), from));
  }

  /** Whether the function in this range can stop at an `await` or a `yield`. */
  canSuspend(from: number, to: number): boolean {
    const code = this.text.slice(from, to);
    return /^(?:async\b|[^(]*\*)/.test(code) && /\b(?:await|yield)\b/.test(code);
  }

  private ownerIn(index: number, line: number): Owner | undefined {
    const source = this.sources[index];
    if (!source) return undefined;
    if (source.library) return { library: source.library };
    if (source.digest) Object.assign(source, { path: fileBehind(source) ?? source.path, digest: undefined });
    return { at: formatPlace({ path: source.path, line: line + 1, isGenerated: this.isGenerated }) };
  }

  private index({ map }: LoadedMap): Int32Array {
    const { start, first, sources, libraryRanges } = this;
    const kept: number[] = [];
    let last = NO_SOURCE;
    libraryRanges.push({ lineNumber: 0, columnNumber: 0 });
    for (const [mapLine, segments] of decodedMappings(map).entries()) {
      const line = mapLine + start.line;
      const lineStart = this.lineStarts[line];
      if (lineStart === undefined) break;
      for (const [mapColumn, source = NO_SOURCE, sourceLine = 0, , name = -1] of segments) {
        const column = mapColumn + (mapLine === 0 ? start.column : 0);
        const isOwn = source !== NO_SOURCE && !sources[source]?.library;
        if (isOwn || source !== last) kept.push(lineStart + column, source, sourceLine, name);
        last = source;
        const wasOwn = libraryRanges.length % 2 === 0;
        if (source !== NO_SOURCE && isOwn !== wasOwn) this.addBoundary(line + first.line, column);
      }
    }
    return Int32Array.from(kept);
  }

  /** V8 refuses an empty range. */
  private addBoundary(lineNumber: number, columnNumber: number): void {
    const last = this.libraryRanges.at(-1);
    if (last?.lineNumber === lineNumber && last.columnNumber === columnNumber) this.libraryRanges.pop();
    else this.libraryRanges.push({ lineNumber, columnNumber });
  }

  private looksBuilt(): boolean {
    const { text, lineStarts } = this;
    const isLong = (from: number, line: number): boolean =>
      (lineStarts[line + 1] ?? text.length) - from > BUILT.lineLength;
    return (
      text.length > BUILT.length || lineStarts.some(isLong) || /^\s*\/\/(?:#region)? \S*node_modules\//m.test(text)
    );
  }
}

/** The index of the last of the sorted numbers, each `step` apart, that is at most `value`. Negative if there is none. */
function lastAtOrBefore(sorted: ArrayLike<number>, value: number, step = 1): number {
  let [low, high] = [0, sorted.length / step];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle * step] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return (low - 1) * step;
}
