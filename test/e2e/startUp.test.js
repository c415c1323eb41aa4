import { createPackage } from '@electron/asar';
import { build } from 'esbuild';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createApp, writeFiles } from '../support/appFolder.js';
import { freePort, launch, remove, startProcess, withMain } from '../support/launch.js';
import { localServer } from '../support/network.js';

describe('the order of start-up', () => {
  it('may be top-level await in an ESM main, with handlers from both builds', async () => {
    const app = await launch({
      files: {
        'package.json': { name: 'größe 100%', main: 'main.mjs' },
        'main.mjs': `
          import { createRequire } from 'node:module';
          import { ok } from 'electron-dev-harness/ipc';
          import { defineHandler } from 'electron-dev-harness/main';
          import 'electron-dev-harness/preload';
          import { startTestingServer } from 'electron-dev-harness/testing';
          const require = createRequire(import.meta.url);
          const first = await startTestingServer();
          const second = await require('electron-dev-harness/testing').startTestingServer({ channels: require('./channels.cjs').channels });
          require('electron-dev-harness/main').registerStateSource('same', () => first === second);
          defineHandler({ channel: 'echo', description: 'From ESM.', handler: (_event, value) => ok(value) });
          require('./windows.cjs').openWindow();`,
      },
    });
    const reply = await app.invoke('echo', 1);
    expect([reply.data, decodeURIComponent(reply.headers['x-harness-app'])]).toEqual([1, 'größe 100%']);
    expect((await app.get('/dev/same-state')).data).toBe(true);
    expect((await app.get('/ipc/channels/echo')).data).toMatchObject({ description: 'From ESM.', stats: { calls: 1 } });
    expect((await app.get('/ipc/channels/pushed')).ok).toBe(true);
    expect(app.output().match(/\[dev-harness]/g)).toHaveLength(1);
  });

  it('may be the window first, and its earlier logs are still there', async () => {
    const files = withMain(`const window = await openWindow();
      await window.webContents.executeJavaScript('console.log("before the harness")');
      await startTestingServer({ channels });`);
    const app = await launch({ files, waitFor: 'server' });
    expect((await app.invoke('count')).data).toBe(1);
    await expect.poll(() => app.logs('search=before+the')).toHaveLength(1);
  });

  it('may be while the window is loading', async () => {
    const files = withMain(
      `await app.whenReady(); new BrowserWindow({ webPreferences: { preload: PRELOAD } }).loadFile(PAGE); await startTestingServer({ channels });`,
    );
    const app = await launch({ files, waitFor: 'server' });
    expect((await app.invoke('count')).data).toBe(1);
  });

  it('may be a call first, which waits for the window', async () => {
    const app = await launch({
      files: withMain(`await startTestingServer({ channels }); lab.open = openWindow;`),
      waitFor: 'server',
    });
    const replies = Promise.all([app.invoke('count'), app.invoke('late')]);
    await app.inMain(`require('electron').ipcMain.handle('late', () => {}); void lab.open()`);
    expect(await replies).toMatchObject([{ data: 1 }, { reason: 'bridge-refused' }]);
  });

  it('may end in close() and a new start', async () => {
    const port = await freePort();
    const files = withMain(
      `await (await startTestingServer({ channels })).close(); await startTestingServer(); await openWindow(); console.log('again');`,
    );
    const app = await launch({ files, env: { DEV_HARNESS_PORT: ` ${port} ` }, waitFor: 'server' });
    await app.printed(/again/);
    await app.invoke('count');
    expect([app.port, (await app.get('/ipc/stats')).handlers.count.calls]).toEqual([port, 1]);
  });
});

describe('a harness that cannot start says why, and the app goes on', () => {
  const goesOn = (options) => withMain(`console.log('went on with', await startTestingServer(${options}));`);

  it.each([
    ['{}', { DEV_HARNESS_PORT: 'abc' }, 'DEV_HARNESS_PORT="abc": must be a whole number'],
    ['{ prot: 1 }', {}, '"prot"'],
    ['{ metadata: { echo: { description: 5 } } }', {}, 'options.metadata.echo.description'],
  ])('with %s and %j', async (options, env, cause) => {
    const app = await launch({ files: goesOn(options), env, waitFor: 'nothing' });
    await app.printed(/went on with undefined/);
    expect((await app.printed(/Not started: .*/))[0]).toContain(cause);
  });

  it('on a chosen port that is busy, where the environment beats the option', async () => {
    const holder = await localServer((_request, response) => response.end());
    const { port } = holder;
    const app = await launch({
      files: goesOn('{ port: 0 }'),
      env: { DEV_HARNESS_PORT: String(port) },
      waitFor: 'nothing',
    });
    await app.printed(/went on with undefined/);
    await app.printed(new RegExp(`Not started: port ${port} is held by another program`));
  });

  it('inside an asar, though Electron runs it as a default app', async () => {
    const folder = await createApp(goesOn('{}'));
    onTestFinished(() => remove(folder));
    await build({
      entryPoints: [join(folder, 'main.cjs')],
      outfile: join(folder, 'out/index.js'),
      bundle: true,
      platform: 'node',
      external: ['electron'],
    });
    await writeFiles(folder, { 'out/package.json': { name: 'packed' } });
    await createPackage(join(folder, 'out'), join(folder, 'app.asar'));
    const app = await startProcess([join(folder, 'app.asar')]);
    onTestFinished(app.stop);
    await app.printed(/went on with undefined/);
    await app.printed(/Not started: this is a packaged app/);
  });
});
