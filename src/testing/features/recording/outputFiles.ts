// Output that is too large for a reply. It is not masked, so only the user can read it.
import { chmodSync, mkdirSync, openSync, readdirSync, rmSync, closeSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inCacheFolder } from '../../../shared/cacheFolder.js';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { orUndefined } from '../../../shared/orUndefined.js';

/** How many files of each kind are kept, for all of the user's apps together. */
const KEPT = { json: 10, cpuprofile: 10, heapsnapshot: 4 };
const MAX_AGE_MS = 24 * 60 * 60_000;

type Kind = keyof typeof KEPT;

/** A new, open file, for which older ones have made room. */
export function openOutput(kind: Kind): { path: string; descriptor: number } {
  const folder = inCacheFolder('output');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  removeOld(folder, kind);
  const path = join(folder, `${Date.now()}-${uniqueId().slice(0, 4)}.${kind}`);
  return { path, descriptor: openSync(path, 'wx', 0o600) };
}

/** Returns its path. */
export function writeOutput(kind: Kind, text: string): string {
  const { path, descriptor } = openOutput(kind);
  try {
    writeFileSync(descriptor, text);
  } finally {
    closeSync(descriptor);
  }
  return path;
}

/** A name begins with the file's time. */
function removeOld(folder: string, kind: Kind): void {
  const names = readdirSync(folder).filter((name) => /^\d+-\w{4}\./.test(name));
  const surplus = names
    .filter((name) => name.endsWith(`.${kind}`))
    .sort()
    .slice(0, 1 - KEPT[kind]);
  const expired = names.filter((name) => parseInt(name) < Date.now() - MAX_AGE_MS);
  // Windows does not remove a file that is open.
  for (const name of [...surplus, ...expired]) orUndefined(() => rmSync(join(folder, name)));
}
