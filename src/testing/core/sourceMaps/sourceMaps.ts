// From a place in the main process's running code to the place that its author wrote.
import { Session } from 'node:inspector';
import { originalPlace, pathOf, processStartedAt, readLocalMap, urlOf } from '../../../shared/sourceMapFiles.js';
import type { Place } from '../../../shared/sourceMapFiles.js';
import type { Frame } from './callSite.js';

const keyOf = ({ script, line, column }: Frame): string => `${line}:${column}:${script}`;

/** Keeps its answers but not the maps, which can take many megabytes. */
export class SourceMaps {
  private readonly places = new Map<string, Place>();

  constructor(private readonly appPath: string) {}

  /** Takes all frames at once, so that each map is read once. */
  resolve(frames: Frame[]): (frame: Frame) => Place {
    const unknown = frames.filter((frame) => !this.places.has(keyOf(frame)));
    const mapUrls = unknown.length > 0 ? mapUrlsOfLoadedScripts() : undefined;
    for (const [url, inScript] of Map.groupBy(unknown, (frame) => urlOf(frame.script))) {
      const mapUrl = mapUrls?.get(url);
      const loaded = mapUrl ? readLocalMap(url, mapUrl, processStartedAt(), this.appPath) : undefined;
      const path = pathOf(url, this.appPath);
      for (const frame of inScript) {
        const original = loaded && originalPlace(loaded, frame.line - 1, frame.column - 1);
        this.places.set(keyOf(frame), original ?? { path, line: frame.line });
      }
    }
    return (frame) => this.places.get(keyOf(frame)) as Place;
  }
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
