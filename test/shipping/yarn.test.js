// Under Plug'n'Play there is no node_modules: packages are read from zip files, by a loader in NODE_OPTIONS.
import { execFile, spawn } from 'node:child_process';
import { cp } from 'node:fs/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { tempFolder, writeFiles } from '../support/appFolder.js';
import { follow, remove } from '../support/launch.js';
import { electronOn, envIn, scratchHome } from '../support/run.js';

const YARN = inRoot('node_modules/@yarnpkg/cli-dist/bin/yarn.js');
const output = async (program, args, cwd) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();

let folder;

beforeAll(async () => {
  folder = await tempFolder();
  await cp(inRoot('test/apps/plain'), folder, { recursive: true });
  const tarball = await output('npm', ['pack', '--silent', '--pack-destination', folder], root);
  const dev = electronOn('.')
    .map((arg) => `'${arg}'`)
    .join(' ');
  await writeFiles(folder, {
    'package.json': {
      name: 'my-app',
      main: 'main.cjs',
      scripts: { dev },
      devDependencies: { 'electron-dev-harness': `file:${tarball}` },
    },
    'yarn.lock': '',
    '.yarnrc.yml': {
      nodeLinker: 'pnp',
      npmRegistryServer: await output('npm', ['config', 'get', 'registry'], root),
      globalFolder: '.yarn/global',
      enableImmutableInstalls: false,
      enableScripts: false,
      enableTelemetry: false,
    },
  });
  await output(process.execPath, [YARN, 'install'], folder);
});

afterAll(() => remove(folder));

it.each([
  ['a script', () => ['yarn', 'dev']],
  ['Electron itself', () => electronOn('.')],
])('a Yarn PnP project starts %s under run', async (_name, command) => {
  const options = { cwd: folder, env: envIn(await scratchHome()), detached: true };
  const running = follow(spawn(process.execPath, [YARN, 'electron-dev-harness', 'run', '--', ...command()], options));
  onTestFinished(running.kill);
  const app = await running.client();
  expect((await app.ready()).degraded).toBeUndefined();
  expect((await app.invoke('files:read', 'notes.md')).data).toBe('text of notes.md');
  expect(await app.inMain('[process.versions.pnp, process.env.NODE_OPTIONS.includes("hook.cjs")]')).toEqual([
    '3',
    false,
  ]);
});
