import { build } from 'esbuild';
import { cp, mkdir, mkdtemp, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inRoot, root } from '../../scripts/lib/paths.js';

export const tempFolder = () => mkdtemp(join(tmpdir(), 'harness-test-'));

export async function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

function bundlePreload(folder, entry, outfile) {
  return build({
    absWorkingDir: folder,
    entryPoints: [entry],
    outfile,
    bundle: true,
    sourcemap: 'inline',
    external: ['electron'],
  });
}

/** One of test/apps, outside the checkout and with the built package linked in. `files` add to it or replace parts. */
async function copyApp(name, files) {
  const folder = await tempFolder();
  await cp(inRoot('test/apps', name), folder, { recursive: true });
  await writeFiles(folder, { 'package.json': { name, version: '1.2.3', main: 'main.cjs' }, ...files });
  await mkdir(join(folder, 'node_modules'), { recursive: true });
  const links = { 'electron-dev-harness': root, zod: inRoot('node_modules/zod'), pino: inRoot('node_modules/pino') };
  for (const [link, target] of Object.entries(links))
    await symlink(target, join(folder, 'node_modules', link), 'junction');
  return folder;
}

/** The lab app, which uses the library. */
export async function createApp(files) {
  const folder = await copyApp('lab', files);
  await bundlePreload(folder, 'preload.cjs', 'preload.bundle.cjs');
  return folder;
}

export const createPlainApp = (files) => copyApp('plain', files);
