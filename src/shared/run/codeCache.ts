// To compile the harness is a third of what it adds to an app's start. `module.enableCompileCache` would be for the
// whole process, and keeps only the top level of a file. This is for the harness's files, and for the functions that ran.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { inCacheFolder } from '../cacheFolder.js';
import { onExit } from '../onExit.js';
import { orUndefined } from '../orUndefined.js';

declare const PACKAGE_VERSION: string;

/** Joined to the file as bytes, which spares V8's heap a second copy of its text. */
const [HEAD, TAIL] = [Buffer.from('(function (require, module, __dirname) {'), Buffer.from('\n})')];
const SAVE_AFTER_MS = 5000;
const KEPT_FOR_MS = 14 * 24 * 3600_000;

/** An app may clear `require.cache`. */
const modules = new Map<string, { exports: unknown }>();
const unsaved = new Map<string, Script>();

/**
 * As `require`, for a bundle in `dist/testing`. V8 checks only the length of a source, so a file beside it must be one
 * that the build has named by its content.
 */
export function requireCached(name: string): unknown {
  if (!modules.has(name))
    modules.set(name, name.startsWith('./') ? load(join(__dirname, name)) : { exports: module.require(name) });
  return modules.get(name)?.exports;
}

function load(path: string): NodeJS.Module {
  const loaded = require.cache[path];
  if (loaded) return loaded;

  const cacheName = `${process.versions.v8}-${PACKAGE_VERSION}-${basename(path, '.cjs')}`;
  const script = new Script(Buffer.concat([HEAD, readFileSync(path), TAIL]).toString(), {
    filename: path,
    cachedData: orUndefined(() => readFileSync(inCacheFolder('code', cacheName))),
  });
  const made = { id: path, filename: path, loaded: true, exports: {}, children: [] } as unknown as NodeJS.Module;
  script.runInThisContext()(requireCached, made, __dirname);
  // An app that requires the library too then shares these files.
  require.cache[path] = made;

  if (script.cachedDataRejected !== false) {
    if (unsaved.size === 0) {
      setTimeout(save, SAVE_AFTER_MS).unref();
      onExit(save);
    }
    unsaved.set(cacheName, script);
  }
  return made;
}

/** Where nothing can be written, each start compiles anew. */
function save(): void {
  if (unsaved.size === 0) return;
  orUndefined(() => {
    const folder = inCacheFolder('code');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [cacheName, script] of unsaved) {
      const cacheFile = join(folder, cacheName);
      // V8 would run half a file.
      const draft = `${cacheFile}.${process.pid}`;
      writeFileSync(draft, script.createCachedData(), { flush: true });
      renameSync(draft, cacheFile);
    }
    for (const file of readdirSync(folder).map((name) => join(folder, name)))
      if (Date.now() - statSync(file).mtimeMs > KEPT_FOR_MS) rmSync(file);
  });
  unsaved.clear();
}
