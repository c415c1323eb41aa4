import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { clientFor } from '../support/client.js';
import { electronOn, plainMain, runApp, scratchHome } from '../support/run.js';

const LIBRARY = `require('electron-dev-harness/testing').startTestingServer({ port: 0 });`;
const LOCK = `if (!app.requestSingleInstanceLock()) return app.quit();`;
const ISOLATED = ['--port', '0', '--isolate'];

/** Apps of one user. None needs a window. */
async function oneUser() {
  const home = await scratchHome();
  const env = { XDG_CONFIG_HOME: join(home, 'config') };
  const start = (main, more) =>
    runApp({ home, env, files: plainMain(main), options: ['--port', '0'], waitFor: 'server', ...more });
  return { home, start };
}

const healthOf = async (app) => (await app.get('/health?timeout=50')).data;
const pathOf = (app, name) => app.inMain(`require('electron').app.getPath('${name}')`);

it('warns of a live app in another folder on the same userData, and of no other', async () => {
  const { start } = await oneUser();
  const first = await start(`app.setName('renamed');`);
  expect(await pathOf(first, 'userData')).toMatch(/renamed$/);
  const [restarted, unrelated] = await Promise.all([start('', { folder: first.folder }), start('')]);
  for (const app of [first, restarted, unrelated]) expect((await healthOf(app)).warnings).toBeUndefined();
  await restarted.kill();

  const main = `${LIBRARY} app.setPath('userData', require('node:path').join(app.getPath('appData'), 'renamed'));`;
  const second = await start(main, { bare: true });
  const [line] = await second.printed(/This app shares its userData.*--isolate.*/);
  expect(line).toContain(`${first.folder} (pid ${(await healthOf(first)).pid})`);
  expect((await healthOf(second)).warnings).toEqual([line]);

  await Promise.all([first.kill(), second.kill()]);
  expect((await healthOf(await start(`app.setName('renamed');`))).warnings).toBeUndefined();
});

it('explains an exit on the single-instance lock, which --isolate avoids', async () => {
  const { start } = await oneUser();
  const first = await start(LOCK);
  const holder = `${first.folder} (pid ${(await healthOf(first)).pid}) holds the lock`;
  const [refused, isolated] = await Promise.all([
    start(LIBRARY + LOCK, { bare: true, waitFor: 'nothing' }),
    start(LOCK, { options: ISOLATED }),
  ]);
  await refused.exited;
  expect((await refused.printed(/requestSingleInstanceLock\(\) returned false.*--isolate/))[0]).toContain(holder);
  expect(refused.output()).not.toContain('shares its userData');

  const kept = await start(LOCK, { options: ['--port', '0', '--keep'], waitFor: 'nothing' });
  await kept.printed(/The command has ended/);
  const [, port] = await kept.printed(/localhost:(\d+)\/control/);
  expect(await clientFor(Number(port)).get('/health')).toMatchObject({
    reason: 'app-exited',
    detail: expect.stringContaining(holder),
    recovery: expect.stringContaining('--isolate'),
  });

  expect(await isolated.inMain(`require('electron').app.hasSingleInstanceLock()`)).toBe(true);
  expect((await healthOf(isolated)).warnings).toBeUndefined();
  expect(await pathOf(isolated, 'sessionData')).toBe(await pathOf(isolated, 'userData'));
});

it('--isolate keeps a userData for each folder between runs, whatever the app calls itself', async () => {
  const { home, start } = await oneUser();
  const main = `app.setName('renamed');
    const { appendFileSync } = require('node:fs');
    appendFileSync(app.getPath('userData') + '/starts', '.');`;
  const startsOf = (app) =>
    app.inMain(`require('node:fs').readFileSync(require('electron').app.getPath('userData') + '/starts', 'utf8')`);
  const first = await start(main, { options: ISOLATED });
  await first.kill();
  const apps = await Promise.all([
    start(main, { options: ISOLATED, folder: first.folder }),
    start(main, { options: ISOLATED }),
  ]);
  expect(await Promise.all(apps.map(startsOf))).toEqual(['..', '.']);
  expect(existsSync(join(home, 'config', 'renamed'))).toBe(false);
});

it('--isolate leaves alone the real data of an app that chooses its own paths', async () => {
  const { home, start } = await oneUser();
  const real = join(home, 'real');
  await writeFiles(real, { 'settings.json': '{}' });
  const setsPaths = `for (const name of ['userData', 'sessionData']) app.setPath(name, ${JSON.stringify(real)});`;
  const apps = await Promise.all([
    start(`${setsPaths} ${LOCK} await openWindow();`, { options: ISOLATED, waitFor: 'ready' }),
    start(LOCK, { options: ISOLATED, command: (folder) => electronOn(folder, `--user-data-dir=${real}`) }),
  ]);
  for (const app of apps)
    for (const name of ['userData', 'sessionData'])
      expect(await pathOf(app, name)).toMatch(/electron-dev-harness.*real-\w+$/);
  expect(readdirSync(real)).toEqual(['settings.json']);
});
