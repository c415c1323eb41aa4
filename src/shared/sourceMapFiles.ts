// Reading a script's source map, and naming the files in it.
import { AnyMap, decodedMappings, traceSegment, type SourceMapSegment, type TraceMap } from '@jridgewell/trace-mapping';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { orUndefined } from './orUndefined.js';
import { hasSlipped, LineLengths } from './slippedMap.js';

export interface Place {
  path: string;
  line: number;
  column?: number;
}

export interface LoadedMap {
  map: TraceMap;
  /** Of each of the map's sources: a path where it is on disk, and otherwise a URL. */
  paths: string[];
  lengths: LineLengths;
}

/** As long as `throw new ` or `return await `. */
const MAX_UNMAPPED_LEAD = 16;

export const urlOf = (script: string): string => (isAbsolute(script) ? pathToFileURL(script).href : script);

export function pathOf(url: string, appPath: string): string {
  if (url.startsWith('file:///')) return fileURLToPath(url.replaceAll(/%(?![\da-f]{2})/gi, '%25'));
  // webpack names a file by its path from the project's folder.
  const inProject = /^webpack(?:-internal)?:\/\/(?:@[^/]*\/)?[^/]*\/([^?]*)/.exec(url)?.[1];
  const path = inProject && resolve(appPath, unescape(inProject));
  return path && existsSync(path) ? path : unescape(url.replace(/\?.*/, ''));
}

/** `base` is what the map's sources are relative to, and `code` what it is the map of. Throws if it is no map. */
export function parseMap(json: string, base: string, appPath: string, code?: string): LoadedMap {
  const map = new AnyMap(json);
  const root = map.sourceRoot ? `${map.sourceRoot.replace(/\/$/, '')}/` : '';
  const paths = map.sources.map((name) => {
    const source = root + (name ?? '');
    // A dev server's absolute sources are paths on its own site, unless they are on disk.
    if (isAbsolute(source) && (base.startsWith('file:') || existsSync(source))) return source;
    return pathOf(URL.parse(source.replaceAll('#', '%23'), base)?.href ?? source, appPath);
  });
  return { map, paths, lengths: new LineLengths(code, map.sourcesContent) };
}

/** What a script's last `sourceMappingURL` comment names. */
export function mapUrlIn(text: string): string | undefined {
  const start = text.lastIndexOf('//# sourceMappingURL=');
  // Anywhere but at the end it is part of a string, as in each of webpack's `eval`s.
  return start < 0 ? undefined : /^[^=]*=([^\s'"`]+)\s*(?:\n\/\/.*\s*)*$/.exec(text.slice(start))?.[1];
}

/** The JSON in a `data:` URL. Undefined for any other. */
export function inlineMap(mapUrl: string): string | undefined {
  const inline = /^data:[^,]*?(;base64)?,/.exec(mapUrl);
  if (!inline) return undefined;
  const data = mapUrl.slice(inline[0].length);
  return inline[1] ? Buffer.from(data, 'base64').toString() : unescape(data);
}

/** An inline map, or one on disk unless it is newer than `loadedBy`: that belongs to a later build than the one that runs. */
export function readLocalMap(
  scriptUrl: string,
  mapUrl: string,
  loadedBy: number,
  appPath: string,
): LoadedMap | undefined {
  try {
    const inline = inlineMap(mapUrl);
    const code = orUndefined(() => codeOnDisk(new URL(scriptUrl), mapUrl, loadedBy));
    if (inline !== undefined) return parseMap(inline, scriptUrl, appPath, code);
    const file = new URL(mapUrl, scriptUrl);
    return statSync(file).mtimeMs > loadedBy
      ? undefined
      : parseMap(readFileSync(file, 'utf8'), file.href, appPath, code);
  } catch {
    // Packages often name a map that they do not ship. The place in the running code is still true.
    return undefined;
  }
}

/** Undefined if the file has changed since, or was compiled as it loaded. */
function codeOnDisk(script: URL, mapUrl: string, loadedBy: number): string | undefined {
  const text = statSync(script).mtimeMs > loadedBy ? '' : readFileSync(script, 'utf8');
  return mapUrlIn(text) === mapUrl ? text : undefined;
}

/** `line` and `column` count from 0, as V8's protocol does, and a place's from 1. */
export function originalPlace(loaded: LoadedMap, line: number, column: number): Place | undefined {
  const [, source, originalLine = 0, originalColumn = 0] = (line >= 0 && segmentAt(loaded.map, line, column)) || [];
  return source === undefined || hasSlipped(loaded.map, loaded.lengths, line, source)
    ? undefined
    : { path: loaded.paths[source] as string, line: originalLine + 1, column: originalColumn + 1 };
}

/** Svelte maps no keyword, so a place may lie just before the first segment of its line. */
function segmentAt(map: TraceMap, line: number, column: number): Readonly<SourceMapSegment> | undefined {
  const [first] = decodedMappings(map)[line] ?? [];
  return traceSegment(map, line, column) ?? (first && first[0] - column <= MAX_UNMAPPED_LEAD ? first : undefined);
}

/** Epoch milliseconds. */
export const processStartedAt = (): number => Date.now() - process.uptime() * 1000;
