// From a place in the code that runs to the place that its author wrote.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { Session } from 'node:inspector';
import { SourceMap } from 'node:module';
import { isAbsolute, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Frame } from './callSite.js';

export interface Place {
  path: string;
  line: number;
}

interface LoadedMap {
  map: SourceMap;
  /** What the map's sources are relative to. */
  base: string;
}

const keyOf = ({ script, line, column }: Frame): string => `${line}:${column}:${script}`;
const urlOf = (script: string): string => (isAbsolute(script) ? pathToFileURL(script).href : script);

/** Keeps its answers but not the maps, which can take many megabytes. */
export class SourceMaps {
  private readonly places = new Map<string, Place>();
  /** A map on disk that is newer than this belongs to a later build than the one that runs. */
  private readonly loadedBy = Date.now() - process.uptime() * 1000;

  constructor(private readonly appPath: string) {}

  /** Takes all frames at once, so that each map is read once. */
  resolve(frames: Frame[]): (frame: Frame) => Place {
    const unknown = frames.filter((frame) => !this.places.has(keyOf(frame)));
    const mapUrls = unknown.length > 0 ? mapUrlsOfLoadedScripts() : undefined;
    for (const [url, inScript] of Map.groupBy(unknown, (frame) => urlOf(frame.script))) {
      const loaded = this.load(url, mapUrls?.get(url));
      for (const frame of inScript) {
        const place = (loaded && this.lookUp(loaded, frame)) ?? { path: this.pathOf(url), line: frame.line };
        this.places.set(keyOf(frame), place);
      }
    }
    return (frame) => this.places.get(keyOf(frame)) as Place;
  }

  private load(scriptUrl: string, mapUrl: string | undefined): LoadedMap | undefined {
    if (!mapUrl) return undefined;
    try {
      const inline = /^data:[^,]*?(;base64)?,/.exec(mapUrl);
      if (inline) {
        const data = mapUrl.slice(inline[0].length);
        return parse(inline[1] ? Buffer.from(data, 'base64').toString() : unescape(data), scriptUrl);
      }
      const file = new URL(mapUrl, scriptUrl);
      return statSync(file).mtimeMs > this.loadedBy ? undefined : parse(readFileSync(file, 'utf8'), file.href);
    } catch {
      // Packages often name a map that they do not ship. The place in the running code is still true.
      return undefined;
    }
  }

  private lookUp({ map, base }: LoadedMap, { line, column }: Frame): Place | undefined {
    const entry = map.findEntry(line - 1, column - 1);
    // For code that has no mapping, Node answers with that of an earlier line.
    if (!('originalSource' in entry) || !entry.originalSource || entry.generatedLine !== line - 1) return undefined;
    const { sourceRoot } = map.payload;
    const source = sourceRoot ? `${sourceRoot.replace(/\/$/, '')}/${entry.originalSource}` : entry.originalSource;
    const url = isAbsolute(source) ? urlOf(source) : (URL.parse(source.replaceAll('#', '%23'), base)?.href ?? source);
    return { path: this.pathOf(url), line: entry.originalLine + 1 };
  }

  private pathOf(url: string): string {
    if (url.startsWith('file:///')) return fileURLToPath(url.replaceAll(/%(?![\da-f]{2})/gi, '%25'));
    // webpack names a file by its path from the project's folder.
    const inProject = /^webpack(?:-internal)?:\/\/(?:@[^/]*\/)?[^/]*\/([^?]*)/.exec(url)?.[1];
    const path = inProject && resolve(this.appPath, unescape(inProject));
    return path && existsSync(path) ? path : url;
  }
}

function parse(json: string, base: string): LoadedMap {
  return { map: new SourceMap(JSON.parse(json) as SourceMap['payload']), base };
}

/** V8 knows the map of code that is on no disk too, such as what tsx or ts-node has compiled. */
function mapUrlsOfLoadedScripts(): Map<string, string> {
  const mapUrls = new Map<string, string>();
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url, sourceMapURL } }) => {
    if (sourceMapURL) mapUrls.set(urlOf(url), sourceMapURL);
  });
  // A session on this thread reports every script before `post` returns.
  session.post('Debugger.enable');
  session.disconnect();
  return mapUrls;
}
