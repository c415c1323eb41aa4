import QuickLRU from 'quick-lru';
import { changedAt, hasDigest, readText } from '../../core/sourceMaps/fileContent.js';
import { Tree } from './tree.js';

/** A tree takes about a hundred times the memory of its text. */
export const MAX_PARSED_LENGTH = 2_000_000;

/** A file, and how to tell that it still holds what some running code came from. With neither, any text will do. */
export interface FileVersion {
  path: string;
  /** In place of what is on disk. */
  text?: string;
  digest?: string;
  /** In epoch milliseconds. */
  unchangedSince?: number;
}

/** As in a stack, both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export class SourceFile {
  readonly text: string;
  private readonly lineStarts: number[];
  private parsed?: { tree?: Tree };

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = text.replace(/^\uFEFF/, '');
    const breaks = this.text.matchAll(/\r\n?|[\n\u2028\u2029]/g);
    this.lineStarts = [0, ...Array.from(breaks, (found) => found.index + found[0].length)];
  }

  /** Undefined if it is too long, or does not parse. */
  get tree(): Tree | undefined {
    const { text, path } = this;
    return (this.parsed ??= { tree: text.length > MAX_PARSED_LENGTH ? undefined : Tree.ofFile(text, path) }).tree;
  }

  offsetOf({ line, column }: Position): number {
    return (this.lineStarts[line - 1] ?? Infinity) + column - 1;
  }

  line(line: number): string {
    return this.text.slice(this.offsetOf({ line, column: 1 }), this.lineStarts[line]);
  }
}

const files = new QuickLRU<string, SourceFile | undefined>({ maxSize: 20 });

/** Undefined if that version is gone. */
export function openFile({
  path,
  text: given,
  digest,
  unchangedSince = Infinity,
}: FileVersion): SourceFile | undefined {
  if (given !== undefined) return new SourceFile(path, given);
  const changed = changedAt(path);
  if (digest === undefined && changed > unchangedSince) return undefined;
  const key = `${changed} ${digest} ${path}`;
  if (!files.has(key)) {
    const text = readText(path);
    const fits = text !== undefined && (digest === undefined || hasDigest(text, digest));
    files.set(key, fits ? new SourceFile(path, text) : undefined);
  }
  return files.get(key);
}
