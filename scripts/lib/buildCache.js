import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inRoot } from './paths.js';

const ALWAYS = ['scripts', 'package.json', 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesIn(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

/** @param {string[]} paths */
function hashOf(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap((path) => filesIn(inRoot(path))))
    hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

/**
 * Builds `output` afresh, unless it and `inputs` hold what they did at the last build. Paths start at the root.
 * @param {{ inputs: string[], output: string }} paths
 * @param {() => Promise<void>} build
 */
export async function buildUnlessFresh({ inputs, output }, build) {
  const stamp = inRoot('node_modules/.cache/electron-dev-harness', `${output}.hash`);
  // Read first, so that an edit during the build makes it stale.
  const inputHash = hashOf([...ALWAYS, ...inputs]);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === inputHash + hashOf([output])) return;
  rmSync(inRoot(output), { recursive: true, force: true });
  await build();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, inputHash + hashOf([output]));
}
