// To compile the harness is a third of what it adds to an app's start. `module.enableCompileCache` would be for the
// whole process, and keeps only the top level of a file. This is for the harness's files, and for the functions that ran.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { inCacheFolder } from '../../shared/cacheFolder.js';
import { onExit } from '../../shared/onExit.js';
import { orUndefined } from '../../shared/orUndefined.js';

declare const PACKAGE_VERSION: string;

/** V8 checks only the length of the source, so a file is cached only if the build has named it by its content. */
const NAMED_BY_CONTENT = /-\w{8}\.cjs$/;
const SAVE_AFTER_MS = 5000;
const KEPT_FOR_MS = 14 * 24 * 3600_000;

/** An app may clear `require.cache`. */
const modules = new Map<string, NodeJS.Module>();
const unsaved = new Map<string, Script>();

/** As `require`, for a file of the harness's build and those that it loads. */
export function requireCached(path: string): unknown {
  const requireThere = createRequire(path);
  const loaded = modules.get(path) ?? requireThere.cache[path];
  if (loaded) return loaded.exports;

  const cacheFile = inCacheFolder('code', `${process.versions.v8}-${PACKAGE_VERSION}-${basename(path, '.cjs')}`);
  const isCacheable = NAMED_BY_CONTENT.test(path);
  const script = new Script(`(function (require, module) {${readFileSync(path, 'utf8')}\n})`, {
    filename: path,
    cachedData: isCacheable ? orUndefined(() => readFileSync(cacheFile)) : undefined,
  });
  const module = { id: path, filename: path, loaded: true, exports: {}, children: [] } as unknown as NodeJS.Module;
  const load = (name: string): unknown =>
    name.startsWith('./') ? requireCached(join(dirname(path), name)) : requireThere(name);
  script.runInThisContext()(load, module);
  modules.set(path, module);
  // An app that requires the library too then shares these files.
  requireThere.cache[path] = module;

  if (isCacheable && script.cachedDataRejected !== false) {
    if (unsaved.size === 0) {
      setTimeout(save, SAVE_AFTER_MS).unref();
      onExit(save);
    }
    unsaved.set(cacheFile, script);
  }
  return module.exports;
}

/** Where nothing can be written, each start compiles anew. */
function save(): void {
  if (unsaved.size === 0) return;
  orUndefined(() => {
    const folder = inCacheFolder('code');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [cacheFile, script] of unsaved) {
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
