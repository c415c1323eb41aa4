import type { Protocol } from 'devtools-protocol';
import { app } from 'electron';
import { originalPlace, pathOf, type LoadedMap, type Place } from '../../../shared/sourceMapFiles.js';

export interface ScriptOrigin {
  /** As V8 has it, or for a sandboxed preload its file's. */
  url: string;
  loadMap(): Promise<LoadedMap | undefined>;
  /** Where the file's text begins in the script, if Electron has wrapped it. Undefined if it is not that file after all. */
  findStart?(): Promise<Position | undefined>;
}

/** Both count from 0. */
export interface Position {
  line: number;
  column: number;
}

const NO_SHIFT: Position = { line: 0, column: 0 };

/** A loaded script, and the files that it was made from. */
export class Script {
  readonly id: string;
  readonly hash: string;
  readonly firstLine: number;
  readonly firstColumn: number;
  readonly lastLine: number;
  /** Whether it says that it has a source map, which may still be missing or too new. */
  readonly namesMap: boolean;
  readonly url: string;
  readonly path: string;
  private knownFiles?: Promise<string[]>;
  private knownStart?: Promise<Position | undefined>;
  private recentMap?: WeakRef<LoadedMap>;

  constructor(
    { scriptId, hash, startLine, startColumn, endLine, sourceMapURL }: Protocol.Debugger.ScriptParsedEvent,
    private readonly origin: ScriptOrigin,
  ) {
    this.id = scriptId;
    this.hash = hash;
    this.firstLine = startLine;
    this.firstColumn = startColumn;
    this.lastLine = endLine;
    this.namesMap = Boolean(sourceMapURL);
    this.url = origin.url;
    this.path = pathOf(origin.url, app.getAppPath());
  }

  /** Its map's sources, and its own file. */
  files(): Promise<string[]> {
    return (this.knownFiles ??= Promise.all([this.start(), this.map()]).then(([start, loaded]) =>
      start ? [...new Set([...(loaded?.paths ?? []), this.path])] : [],
    ));
  }

  start(): Promise<Position | undefined> {
    return (this.knownStart ??= this.origin.findStart?.() ?? Promise.resolve(NO_SHIFT));
  }

  async map(): Promise<LoadedMap | undefined> {
    const loaded = this.recentMap?.deref() ?? (await this.origin.loadMap());
    this.recentMap = loaded && new WeakRef(loaded);
    return loaded;
  }

  async placeOf(location: Protocol.Debugger.Location): Promise<Place> {
    const { line, column } = inFile(location, (await this.start()) ?? NO_SHIFT);
    const loaded = await this.map();
    return (loaded && originalPlace(loaded, line, column)) ?? { path: this.path, line: line + 1 };
  }
}

export function inFile({ lineNumber, columnNumber = 0 }: Protocol.Debugger.Location, start: Position): Position {
  return { line: lineNumber - start.line, column: columnNumber - (lineNumber === start.line ? start.column : 0) };
}
