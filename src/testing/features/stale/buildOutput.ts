import { basename, dirname, relative } from 'node:path';
import { readText } from '../../core/sourceMaps/fileContent.js';
import type { RunningScript } from '../../core/sourceMaps/runningScript.js';

const OUTPUT_FOLDER = /^(?:out|build|dist(?:-.+)?|\.vite|\.webpack)$/;
/** What esbuild, Rolldown, Rollup, webpack and tsc write. */
const GENERATED_CODE =
  /^\s*var __(?:toESM|commonJS|require|defProp) = |^\/\/#region .+\.\w+$|__webpack_require__|^Object\.defineProperty\(exports, (?:"__esModule"|Symbol\.toStringTag)/m;

/** Whether a tool has made this script, as far as that shows. Any other is its own source, and needs no map. */
export function isBuildOutput({ path, mapPath }: RunningScript, appPath: string): boolean {
  if (path.endsWith('.json')) return false;
  // `electron dist/main.js` makes `dist` the app's folder.
  const folders = [basename(appPath), ...relative(appPath, dirname(path)).split(/[\\/]/)];
  return (
    Boolean(mapPath) || folders.some((name) => OUTPUT_FOLDER.test(name)) || GENERATED_CODE.test(readText(path) ?? '')
  );
}
