import { invalid } from '../../../shared/failure.js';
import { nearest, unknownName } from '../../../shared/nearest.js';
import { clip } from '../../../shared/values/json.js';

const MAX_CANDIDATES_SHOWN = 10;

const withSlashes = (path: string): string => path.replaceAll('\\', '/');
const endsWith = (path: string, end: string): boolean =>
  path === end || path.endsWith(end.startsWith('/') ? end : `/${end}`);
/** A dev server or an app's own protocol knows a file only by the part of its path below some root. */
const pathInUrl = (file: string): string | undefined => /^[\w+.-]{2,}:\/\/[^/]*(?:\/@fs)?(\/.*)/.exec(file)?.[1];

/** The one loaded file that a typed end of a path means. Throws a Failure otherwise. */
export function findFile(typed: string, files: string[]): string {
  const end = withSlashes(typed.trim()).replace(/^(?:file:\/\/|\.\/)/, '');
  const matching = (fold: (text: string) => string): string[] => {
    const direct = files.filter((file) => endsWith(fold(withSlashes(file)), fold(end)));
    if (direct.length > 0) return direct;
    const served = files.filter((file) => endsWith(fold(end), fold(pathInUrl(file) ?? '\0')));
    const longest = Math.max(...served.map((file) => pathInUrl(file)?.length ?? 0));
    return served.filter((file) => pathInUrl(file)?.length === longest);
  };
  const exact = matching((text) => text);
  const all = exact.length > 0 ? exact : matching((text) => text.toLowerCase());
  const matches = ownFirst(all);
  if (matches.length === 1) return matches[0] as string;

  if (matches.length > 1) {
    const shown = matches.slice(0, MAX_CANDIDATES_SHOWN);
    throw invalid(
      'ambiguous-file',
      `"${clip(typed, 200)}" is the end of ${matches.length} files.`,
      `Give more of the path: ${shown.join(', ')}.`,
    ).with({
      data: { candidates: shown },
    });
  }
  const steps = end.split('/').length;
  const byEnd = Map.groupBy(ownFirst(files), (file) => withSlashes(file).split('/').slice(-steps).join('/'));
  throw unknownName(
    'unknown-file',
    `No code from "${clip(typed, 200)}" is loaded, in the main process or in a page.`,
    nearest(end, byEnd.keys()).map((name) => byEnd.get(name)?.[0] as string),
    'A bundled file is known only by its source map, and not if that is newer than the running code: build with source maps, then restart or reload.',
  );
}

/** Every dependency has an `index.js`. */
function ownFirst(files: string[]): string[] {
  const depth = (file: string): number => file.split('node_modules').length;
  const least = files.reduce((found, file) => Math.min(found, depth(file)), Infinity);
  return files.filter((file) => depth(file) === least);
}
