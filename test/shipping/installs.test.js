// Installs the package as a user would, and follows the README and the recipes in a new app outside the checkout.
import { exec, spawn } from 'node:child_process';
import { appendFile, cp, readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { tempFolder, writeFiles } from '../support/appFolder.js';
import { snippet } from '../support/docs.js';
import { follow, remove } from '../support/launch.js';
import { electronOn, envIn, scratchHome } from '../support/run.js';

const shell = async (command, cwd) => (await promisify(exec)(command, { cwd })).stdout;

async function tarballIn(folder) {
  const [{ filename }] = JSON.parse(await shell(`npm pack --json --silent --pack-destination "${folder}"`, root));
  return join(folder, filename);
}

/** A repository of the files as they are now, committed or not, and with nothing built. */
async function gitUrlIn(folder) {
  const isSource = (path) =>
    !/[\\/](?:\.git|node_modules|dist|dist-release|release)$/.test(path.slice(root.length - 1));
  await cp(root, folder, { recursive: true, filter: isSource });
  await shell(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm test',
    folder,
  );
  return `git+${pathToFileURL(folder)}`;
}

const VITE_FILES = {
  'electron.vite.config.mjs': 'export default { main: {}, preload: {}, renderer: {} };',
  'src/main/index.ts': `import { app, BrowserWindow, ipcMain } from 'electron';
    import { join } from 'node:path';
    const metadata: object = { ping: { description: 'Logs pong.' } };
    ipcMain.on('ping', () => console.log('pong'));
    app.whenReady().then(() => {
      const window = new BrowserWindow({ webPreferences: { preload: join(__dirname, '../preload/index.js') } });
      window.loadURL(process.env.ELECTRON_RENDERER_URL as string);
    });
    ${snippet('import.meta.env.DEV')}`,
  'src/preload/index.ts': `import { contextBridge, ipcRenderer } from 'electron';
    contextBridge.exposeInMainWorld('electron', { ipcRenderer: { send: (channel: string) => ipcRenderer.send(channel) } });`,
  'src/renderer/index.html': '<!doctype html><script type="module" src="./page.ts"></script>',
  'src/renderer/page.ts': `document.title = 'first';`,
};

describe.each([
  ['a tarball', tarballIn],
  ['a git URL', gitUrlIn],
])('installed from %s', (_name, sourceIn) => {
  let folder;
  let source;

  beforeAll(async () => {
    [folder, source] = [await tempFolder(), await tempFolder()];
    await cp(inRoot('test/apps/plain'), folder, { recursive: true });
    await writeFiles(folder, { 'package.json': { name: 'my-app', version: '1.0.0' } });
    await shell(`npm install --save-dev --prefer-offline --no-audit "${await sourceIn(source)}"`, folder);
    for (const name of ['electron', 'electron-vite', 'vite']) {
      await symlink(inRoot('node_modules', name), join(folder, 'node_modules', name), 'junction');
    }
    await symlink(inRoot('node_modules/.bin/electron-vite'), join(folder, 'node_modules/.bin/electron-vite'));
  });

  afterAll(() => Promise.all([folder, source].map(remove)));

  async function start(line, manifest, env) {
    const dev = electronOn('.')
      .map((arg) => `'${arg}'`)
      .join(' ');
    const devDependencies = { 'electron-dev-harness': '*' };
    await writeFiles(folder, { 'package.json': { name: 'my-app', scripts: { dev }, devDependencies, ...manifest } });
    const home = await scratchHome();
    const options = {
      cwd: folder,
      env: envIn(home, { npm_config_offline: 'true', npm_config_update_notifier: 'false', ...env }),
    };
    const running = follow(spawn(line, { ...options, shell: true, detached: true }));
    onTestFinished(running.kill);
    const client = await running.client();
    await client.ready();
    const ls = async () => JSON.parse((await promisify(exec)('npx electron-dev-harness ls --json', options)).stdout);
    return { ...running, ...client, ls };
  }

  const ONE_COMMAND = snippet('run -- npm run dev').split('\n')[1];

  it("the README's one command and its curl lines work with no bundler", async () => {
    const app = await start(ONE_COMMAND, { main: 'main.cjs' });
    const replies = [];
    for (const line of snippet('# every route in a few words').trim().split('\n')) {
      replies.push(JSON.parse(await shell(line.replace('3010', app.port))));
    }
    const read = { data: 'text of notes.md' };
    expect(replies).toMatchObject([
      { ok: true },
      { invoke: 6 },
      read,
      { ok: true },
      read,
      { ok: true },
      { data: { stores: {} } },
    ]);
    expect(await app.ls()).toMatchObject([{ name: 'my-app', appPath: folder, port: app.port }]);
  });

  it('the one line and the metadata file work in a bundle from esbuild', async () => {
    await writeFiles(folder, {
      'entry.cjs': `const { app } = require('electron');\n${snippet('.startTestingServer()')}require('./main.cjs');`,
      'channels.json': snippet('"files:readSync"'),
    });
    await shell(
      `"${inRoot('node_modules/.bin/esbuild')}" entry.cjs --bundle --minify --sourcemap --platform=node --external:electron --outfile=bundle.cjs`,
      folder,
    );
    const manifest = { main: 'bundle.cjs' };
    const alone = await start('npm run dev', manifest);
    const underRun = await start(ONE_COMMAND.replace(' -- ', ' --metadata channels.json -- '), manifest);
    for (const app of [alone, underRun]) {
      expect((await app.get('/ipc/channels/echo')).data.source).toBe(`${folder}/handlers.cjs:6`);
      expect((await app.invoke('echo', 1)).data).toEqual([1]);
    }
    const { example } = (await underRun.get('/ipc/channels/files:read')).data;
    expect(JSON.parse(await shell(example)).data).toBe('text of notes.md');
  });

  it('the electron-vite recipe works through a hot reload and a restart, and leaves nothing in a build', async () => {
    await writeFiles(folder, VITE_FILES);
    const { executable, flags } = inject('electron');
    const line = `${snippet('npx electron-vite dev').trim()} -- ${flags.join(' ')}`;
    const app = await start(line, { main: 'out/main/index.js' }, { ELECTRON_EXEC_PATH: executable });
    const expectPong = async (count) => {
      expect(await app.post('/ipc/send/ping')).toMatchObject({ ok: true, meta: { via: 'bridge' } });
      expect(await app.logs('search=pong')).toHaveLength(count);
    };
    await expectPong(1);
    expect((await app.get('/ipc/channels/ping')).data).toMatchObject({
      description: 'Logs pong.',
      source: `${folder}/src/main/index.ts:4`,
    });

    await expect.poll(() => app.logs('search=vite+connected')).not.toEqual([]);
    await writeFiles(folder, { 'src/renderer/page.ts': `document.title = 'second';` });
    await expect.poll(() => app.inPage('document.title')).toBe('second');
    await expectPong(2);

    const { pid } = await app.ready();
    await appendFile(join(folder, 'src/main/index.ts'), `console.log('edited');`);
    await expect.poll(async () => (await app.ready()).pid, { timeout: 60_000 }).not.toBe(pid);
    await expectPong(3);
    await app.kill();

    await shell('npx --offline electron-vite build', folder);
    expect(await readdir(join(folder, 'out/main'))).toEqual(['index.js']);
    expect(await readFile(join(folder, 'out/main/index.js'), 'utf8')).not.toMatch(/harness/i);
  });
});
