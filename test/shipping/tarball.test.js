// Follows the README and docs/production.md, word for word, in a new app outside the checkout.
import { exec } from 'node:child_process';
import { readFile, rename } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packageApp } from '../../scripts/lib/packageApp.js';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { tempFolder, writeFiles } from '../support/appFolder.js';
import { snippet } from '../support/docs.js';
import { remove, startProcess } from '../support/launch.js';
import { openWithoutPort, packagedApp } from '../support/packaged.js';
import { electronOn, runApp } from '../support/run.js';

const OPEN_WINDOW = `
  import { BrowserWindow } from 'electron';
  app.whenReady().then(() =>
    new BrowserWindow({ webPreferences: { preload: app.getAppPath() + '/out/preload.cjs' } }).loadURL('data:text/html,notes'));`;

const REPORT_TOUCH = `
  import { ipcMain } from 'electron';
  app.whenReady().then(() => console.log('touched:', Object.hasOwn(ipcMain, 'emit')));`;

let folder;
let tarball;

const run = async (command, cwd = folder) => {
  const PATH = inRoot('node_modules/.bin') + delimiter + process.env.PATH;
  return (await promisify(exec)(command.replaceAll('npx ', ''), { cwd, env: { ...process.env, PATH } })).stdout;
};

async function packageNotes(config, manifest) {
  const { dependencies } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  await writeFiles(folder, {
    'package.json': { name: 'notes', version: '1.0.0', type: 'module', main: 'main.js', dependencies, ...manifest },
    'electron-builder.yml': `npmRebuild: false\n${config}`,
  });
  await remove(join(folder, 'dist'));
  await packageApp(folder, 'ignore');
  return packagedApp(join(folder, 'dist'), 'notes');
}

async function expectWorkingRelease({ executable, harnessFiles }) {
  expect(harnessFiles).toEqual([]);
  const { window } = await openWithoutPort(executable);
  expect(await window.evaluate(`api.invoke('notes:add', 'shipped')`)).toEqual({ ok: true, data: 1 });
}

async function expectWorkingHarness(entry) {
  const app = await startProcess([entry]);
  onTestFinished(app.stop);
  const { port } = await app.client();
  const curl = async (line) => JSON.parse(await run(line.replace('3010', port)));
  expect(await curl(snippet('invoke/notes:add'))).toMatchObject({ ok: true, data: 1, meta: { via: 'bridge' } });
  expect((await curl('curl localhost:3010/dev/notes-state')).data).toEqual(['Buy milk']);
  expect((await curl('curl localhost:3010/ipc/channels')).channels).toMatchObject([
    { channel: 'notes:add', stats: { calls: 1 } },
  ]);
  expect((await curl(`curl localhost:3010/test/execute -d '{"js":"document.body.textContent"}'`)).data).toBe('notes');
}

async function expectNotAttachedTo(executable) {
  const app = await runApp({ folder, command: () => [executable, ...electronOn().slice(1)], waitFor: 'nothing' });
  expect((await app.printed(/touched: (\w+)/))[1]).toBe('false');
  expect(app.output()).not.toContain('is at');
  await app.kill();
}

beforeAll(async () => {
  folder = await tempFolder();
  [tarball] = JSON.parse(await run(`npm pack --json --silent --pack-destination "${folder}"`, root));
  await writeFiles(folder, {
    'package.json': { name: 'notes', version: '1.0.0', type: 'module', main: 'main.js' },
    'channelDefinitions.js': snippet('// channelDefinitions.js'),
    'preload.js': snippet('// preload.js'),
    'main.js': snippet('// main.js\n') + OPEN_WINDOW,
  });
  await run(`npm install --prefer-offline ./${tarball.filename}`);
  await run(snippet('esbuild preload.js'));
});

afterAll(() => remove(folder));

it('the tarball holds the built package and its docs, and brings little else', async () => {
  const tops = new Set(tarball.files.map(({ path }) => path.split('/')[0]));
  expect([...tops].sort()).toEqual(['CHANGELOG.md', 'LICENSE', 'README.md', 'dist', 'docs', 'package.json']);
  const installed = Object.keys(JSON.parse(await readFile(join(folder, 'package-lock.json'), 'utf8')).packages);
  expect(installed.filter(Boolean).map((path) => path.replace('node_modules/', ''))).toEqual([
    '@standard-schema/spec',
    'electron-dev-harness',
    'zod',
  ]);
});

it('the parts that ship load nothing but Electron, and the channel definitions not even that', async () => {
  const importsOf = async (name) => {
    const code = await readFile(join(folder, `node_modules/electron-dev-harness/dist/${name}/index.cjs`), 'utf8');
    return Array.from(code.matchAll(/require\("(.*?)"\)/g), ([, imported]) => imported);
  };
  expect(await Promise.all(['ipc', 'preload', 'main'].map(importsOf))).toEqual([[], ['electron'], ['electron']]);
});

describe('with no bundler', () => {
  it('the app has the harness in development', () => expectWorkingHarness(folder));

  it('the exclusion leaves it out of the release', async () => {
    await expectWorkingRelease(await packageNotes(snippet('# electron-builder.yml\n')));
  });

  it('the longer exclusion leaves its dependencies out too', async () => {
    const release = await packageNotes(snippet('node_modules/{zod,'));
    expect(release.packed.filter((path) => /^node_modules\/(?!electron-dev-harness)/.test(path))).toEqual([]);
    await expectWorkingRelease(release);
  });

  it('a release that forgot it all still opens no port, also when renamed to "electron"', async () => {
    const careless = snippet('// main.js\n').replace('!app.isPackaged', 'true') + OPEN_WINDOW + REPORT_TOUCH;
    await writeFiles(folder, { 'careless.js': careless });
    const { executable, harnessFiles } = await packageNotes('', { main: 'careless.js' });
    expect(harnessFiles).not.toEqual([]);
    await openWithoutPort(executable);
    await expectNotAttachedTo(executable);

    const renamed = join(dirname(executable), 'electron');
    await rename(executable, renamed);
    const { readMain } = await openWithoutPort(renamed);
    expect(await readMain((electron) => electron.app.isPackaged)).toBe(false);
    await expectNotAttachedTo(renamed);
    await remove(join(folder, 'careless.js'));
  });
});

describe('with a bundler', () => {
  beforeAll(() => {
    const main = snippet('// main.js\n').replace(/^if \(!app\.isPackaged\).*/ms, snippet('if (DEV_HARNESS'));
    return writeFiles(folder, { 'main.js': main + OPEN_WINDOW });
  });

  it('the app has the harness in development, also when minified', async () => {
    await run(snippet('DEV_HARNESS=false').replace('DEV_HARNESS=false', 'DEV_HARNESS=true --minify --keep-names'));
    await writeFiles(folder, { 'package.json': { name: 'notes', main: 'out/main.mjs' } });
    await expectWorkingHarness(folder);
  });

  it('the constant leaves it out of the release', async () => {
    await run(snippet('DEV_HARNESS=false'));
    await expectWorkingRelease(await packageNotes('files: [out]', { main: 'out/main.mjs', dependencies: {} }));
  });
});
