import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { freePort, launch } from '../support/launch.js';
import { localServer } from '../support/network.js';
import { cli, electronOn, plainMain, runApp, scratchHome } from '../support/run.js';

const listed = async (home) => JSON.parse((await cli(['ls', '--json'], { home })).stdout);
const entryOf = async (app, options) => {
  const { name, appPath, pid, port } = (await app.get('/health', options)).data;
  return { name, appPath, pid, port };
};
const recordsIn = (home) => readdir(join(home, '.cache/electron-dev-harness/running'));

/** Starts the app anew for each line on its input, as a dev server does after a rebuild. */
const restarting = (folder) => [
  'sh',
  '-c',
  'while "$@" </dev/null; echo stopped; read again; do :; done',
  'sh',
  ...electronOn(folder),
];

it('ls lists the apps that run, with or without run and a token, and forgets dead ones', async () => {
  const home = await scratchHome();
  expect(await listed(home)).toEqual([]);
  const first = await runApp({ home });
  const second = await launch({ env: { HOME: home, DEV_HARNESS_TOKEN: 't' }, waitFor: 'server' });
  const entries = [await entryOf(first), await entryOf(second, { headers: { Authorization: 'Bearer t' } })];
  expect(await listed(home)).toEqual(entries.toSorted((a, b) => a.port - b.port));
  expect((await cli(['ls'], { home })).stdout).toMatch(
    new RegExp(`plain +${first.port} +${entries[0].pid} +${first.folder}\n`),
  );

  await second.kill();
  expect(await listed(home)).toEqual([entries[0]]);
  expect(await recordsIn(home)).toHaveLength(1);
});

it('ls lists an app that is blocked, but not a stranger with the id and port of a dead one, or a broken file', async () => {
  const app = await runApp();
  const entry = await entryOf(app);
  const { port } = await localServer((_request, response) => response.end());
  await writeFiles(join(app.home, '.cache/electron-dev-harness/running'), {
    [`${process.pid}-${port}.json`]: { name: 'old', appPath: '/old', pid: process.pid, port },
    [`${process.pid}-${app.port}.json`]: { name: 'older', appPath: '/old', pid: process.pid, port: app.port },
    '1-1.json': '{"name":',
  });
  // One that is slow to answer counts as blocked.
  await expect.poll(() => listed(app.home)).toEqual([entry]);
  process.kill(entry.pid, 'SIGSTOP');
  await expect.poll(() => listed(app.home)).toContainEqual({ ...entry, state: 'main-blocked' });
});

it('run keeps its port across a restart, and from another worktree in between', async () => {
  const app = await runApp({
    command: restarting,
    options: ['--metadata', 'channels.json'],
    files: { 'channels.json': {} },
  });
  const before = await entryOf(app);
  await app.post('/control/quit');
  await app.printed(/stopped/);
  expect(await listed(app.home)).toEqual([{ ...before, state: 'app-exited' }]);

  const other = await runApp({ home: app.home, options: ['--port', String(app.port)], waitFor: 'nothing' });
  const [refusal] = await other.printed(/Not started: .*/);
  expect(refusal).toContain(`port ${app.port} is held by the app "plain" in ${app.folder}, for its next start`);

  await writeFiles(app.folder, { 'channels.json': { echo: { description: 'Edited.' } } });
  app.child.stdin.write('\n');
  await app.printed(new RegExp(`stopped.*is at http://localhost:${app.port}\n`, 's'));
  expect(await listed(app.home)).toEqual([{ ...before, pid: expect.not.toBeOneOf([before.pid]) }]);
  expect((await app.get('/ipc/channels/echo')).data.description).toBe('Edited.');
});

it('an app whose home is not writable is served, and says that ls will miss it', async () => {
  const home = await scratchHome();
  await writeFiles(home, { '.cache/electron-dev-harness': 'a file in the place of the folder' });
  const app = await runApp({ home });
  await app.printed(/ls will not list this app/);
  expect((await app.invoke('count')).data).toBe(1);
});

it("an app's own port option beats the port that run picked, though it comes later", async () => {
  const port = await freePort();
  const files = plainMain(`
    plain.choose = () => require('electron-dev-harness/testing').startTestingServer({ port: ${port} });
    await openWindow();`);
  // The first start takes a free port, which the second then has without having chosen it.
  const command = (folder) => ['sh', '-c', '"$@"; unset DEV_HARNESS_PORT; "$@"', 'sh', ...electronOn(folder)];
  const app = await runApp({ files, command });
  await app.post('/control/quit');
  await app.printed(/is at.*is at/s);
  await app.inMain('void setImmediate(plain.choose)').catch(() => 'The move may come before the reply.');
  await app.printed(new RegExp(`is at http://localhost:${port}\n`));
  expect(await listed(app.home)).toMatchObject([{ port }]);
  await expect(app.get('/health')).rejects.toThrow();
});
