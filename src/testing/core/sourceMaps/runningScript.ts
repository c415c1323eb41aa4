import { app } from 'electron';
import { statSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { digestOf } from '../../../shared/lazyCrypto.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { inlineMap, mapUrlIn, urlOf } from '../../../shared/sourceMapFiles.js';
import { changedAt, hasDigest, readText } from './fileContent.js';
import { ScriptMap } from './scriptMap.js';

/** A file of the app's, as a process has loaded it. What is on disk now may be newer. */
export class RunningScript {
  private known?: { map?: ScriptMap; mappedAt: number };

  constructor(
    readonly path: string,
    /** In epoch milliseconds: a file that was last changed before this is the one that was loaded. */
    readonly loadedAfter: number,
    /** Of the text that was loaded. Undefined if that is lost. */
    readonly digest?: string,
    private mapUrl?: string,
  ) {}

  static fromText(path: string, text: string | undefined, loadedAfter: number): RunningScript {
    return text === undefined
      ? new RunningScript(path, loadedAfter)
      : new RunningScript(path, loadedAfter, digestOf(text), mapUrlIn(text));
  }

  /** For a script whose text no process has told. */
  static fromDisk(path: string, loadedAfter: number): RunningScript {
    const text = readText(path);
    return RunningScript.fromText(path, changedAt(path) <= loadedAfter ? text : undefined, loadedAfter);
  }

  /** Unless its map is inline. */
  get mapPath(): string | undefined {
    const { mapUrl, path } = this;
    return mapUrl && !mapUrl.startsWith('data:')
      ? orUndefined(() => fileURLToPath(new URL(mapUrl, urlOf(path))))
      : undefined;
  }

  /** The bytes that `map` has yet to read. */
  get unreadMapSize(): number {
    if (this.known) return 0;
    const { mapPath, mapUrl = '' } = this;
    return mapPath ? (orUndefined(() => statSync(mapPath).size) ?? 0) : mapUrl.length;
  }

  /** Undefined if it has none, or only that of a later build. */
  get map(): ScriptMap | undefined {
    return (this.known ??= this.readMap()).map;
  }

  /** When its map was written, in epoch milliseconds. */
  get mappedAt(): number {
    return (this.known ??= this.readMap()).mappedAt;
  }

  /** An edit of a comment or a type gives the same code with a new map, and nothing need restart. */
  renewMap(): void {
    const { mapPath } = this;
    if (!mapPath || changedAt(mapPath) === this.mappedAt) return;
    const renewed = this.readMap();
    if (renewed.map) this.known = renewed;
  }

  /** Undefined if the file no longer holds what was loaded. */
  private readCode(): string | undefined {
    const text = readText(this.path);
    return hasDigest(text, this.digest) ? text : undefined;
  }

  private readMap(): { map?: ScriptMap; mappedAt: number } {
    const { path, mapPath, mapUrl = '', loadedAfter } = this;
    let read: string | undefined;
    const code = (): string | undefined => (read ??= this.readCode());
    const parse = (json: string | undefined, base: string): ScriptMap | undefined =>
      json ? orUndefined(() => new ScriptMap(json, pathToFileURL(base).href, app.getAppPath(), code())) : undefined;
    if (!mapPath) {
      this.mapUrl = undefined;
      return { map: parse(inlineMap(mapUrl), path), mappedAt: loadedAfter };
    }
    const json = readText(mapPath);
    const mappedAt = changedAt(mapPath);
    const fits = mappedAt <= loadedAfter || (changedAt(path) > loadedAfter && code() !== undefined);
    return { map: fits ? parse(json, mapPath) : undefined, mappedAt };
  }
}
