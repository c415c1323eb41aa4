// The map of a script that a page has from a dev server, or from a protocol of the app's.
import { app, type Session } from 'electron';
import { readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { orUndefined } from '../../../shared/orUndefined.js';
import { asOwnWork } from '../../../shared/ownWork.js';
import { inlineMap, mapUrlIn, type Place } from '../../../shared/sourceMapFiles.js';
import { changedAt, hasDigest, readText } from './fileContent.js';
import { ScriptMap, type MappedSource } from './scriptMap.js';

const FETCH_TIMEOUT_MS = 3000;
const LOOPBACK = /^(?:(?:.*\.)?localhost|127\.0\.0\.1|\[::1\])$/;
const NOT_SERVED = /^(?:about|blob|data|file|node|devtools|chrome(?:-\w+)?|webpack(?:-internal)?):$/;
/** As deep as `src/renderer` or `packages/app/web` lies. */
const MAX_ROOT_DEPTH = 3;
const MAX_ROOTS = 300;

/** True for a server on this machine and for a protocol of the app's. No other site is asked. */
export const isServedLocally = ({ protocol, hostname }: URL): boolean =>
  /^https?:$/.test(protocol) ? LOOPBACK.test(hostname) : !NOT_SERVED.test(protocol);

export async function fetchLocal(session: Session, url: URL | null): Promise<string | undefined> {
  if (!url || !isServedLocally(url)) return undefined;
  try {
    const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
    const response = await asOwnWork(() => session.fetch(url.href, { redirect: 'error', signal }));
    return response.ok ? await response.text() : undefined;
  } catch {
    return undefined;
  }
}

export class ServedScript {
  private known?: { map?: ScriptMap; files: Map<string, string> };

  private constructor(
    private json: string,
    private code: string,
    private readonly base: string,
    private readonly loadedAfter: number,
  ) {}

  /** Undefined if it has no map. */
  static async fetch(session: Session, url: URL, documentSince: number): Promise<ServedScript | undefined> {
    const code = (await fetchLocal(session, url)) ?? '';
    const mapUrl = mapUrlIn(code);
    if (!mapUrl) return undefined;
    const inline = inlineMap(mapUrl);
    const base = inline ? url : URL.parse(mapUrl, url.href);
    const json = inline ?? (await fetchLocal(session, base));
    // Vite puts the time of a hot update into the module's URL.
    const loadedAfter = Math.max(documentSince, Number(url.searchParams.get('t')) + 1 || 0);
    return base && json ? new ServedScript(json, code, base.href, loadedAfter) : undefined;
  }

  get unreadMapSize(): number {
    return this.json.length;
  }

  placeOf(line: number, column: number): Place | undefined {
    const { map, files } = (this.known ??= this.readMap());
    const place = map?.placeOf(line, column);
    return place && { ...place, path: files.get(place.path) ?? place.path };
  }

  private readMap(): NonNullable<ServedScript['known']> {
    const map = orUndefined(() => new ScriptMap(this.json, this.base, app.getAppPath(), this.code));
    this.json = this.code = '';
    const files = new Map<string, string>();
    for (const source of map?.sources ?? []) {
      const file = fileBehind(source);
      if (file) files.set(source.path, file);
    }
    // A server gives its latest build, whichever one the page runs.
    const isLater = (file: string): boolean => changedAt(file) > this.loadedAfter && changedAt(file) < Infinity;
    return { map: [...files.values()].some(isLater) ? undefined : map, files };
  }
}

let roots: string[] | undefined;

/** A server names a file by its path below some root. That is the folder in which the file has the map's content. */
export function fileBehind({ path, digest }: MappedSource): string | undefined {
  if (isAbsolute(path)) return path;
  const below = /^[\w+.-]+:\/\/[^/]*(\/.*)/.exec(path)?.[1];
  if (!below || !digest) return undefined;
  if (below.startsWith('/@fs/')) return below.replace(/^\/@fs(?:\/(?=\w:))?/, '');
  roots ??= [...new Set([...foldersIn(app.getAppPath()), process.cwd()])];
  const root = roots.find((folder) => hasDigest(readText(join(folder, below)), digest));
  if (root && root !== roots[0]) roots = [root, ...roots.filter((other) => other !== root)];
  return root && join(root, below);
}

/** The folder and those in it, shallowest first. */
function foldersIn(top: string): string[] {
  const folders = [{ path: top, depth: 0 }];
  for (const { path, depth } of folders) {
    if (depth === MAX_ROOT_DEPTH || folders.length >= MAX_ROOTS) break;
    for (const entry of orUndefined(() => readdirSync(path, { withFileTypes: true })) ?? []) {
      if (entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name))
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
    }
  }
  return folders.slice(0, MAX_ROOTS).map(({ path }) => path);
}
