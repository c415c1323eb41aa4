import { describe, expect, it } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { stillAlive } from '../support/processes.js';
import { cli, electronOn, plainMain, runApp, sharedRun } from '../support/run.js';

const BLOCKERS = `const { ipcMain } = require('electron');
const { existsSync, rmSync } = require('node:fs');
ipcMain.handle('spin', function spin() {
  let hasTurned = false;
  Promise.resolve().then(() => (hasTurned = true));
  console.log('spinning');
  while (!existsSync('thaw'));
  rmSync('thaw');
  plain.notes.push(hasTurned);
});
ipcMain.handle('backtrack', function check() {
  return /^(a+)+$/.test('a'.repeat(60) + 'b');
});
ipcMain.handle('shell', function convert() {
  require('node:child_process').execFileSync(process.env.NODE, ['-e', 'while (!fs.existsSync("thaw")); fs.rmSync("thaw")']);
});
ipcMain.handle('slow', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500));`;

const START = `await require('electron-dev-harness/testing').startTestingServer();`;
const appWith = (bare) => ({
  bare,
  env: { NODE: process.execPath },
  files: {
    ...plainMain(`${bare ? START : ''} require('./blockers.cjs'); await openWindow();`),
    'blockers.cjs': BLOCKERS,
  },
});

describe.each([
  ['under run', false],
  ['with the library', true],
])('a blocked main, %s', (_name, bare) => {
  const app = sharedRun(appWith(bare));
  const thaw = async () => {
    await writeFiles(app.folder, { thaw: '' });
    await app.ready();
  };

  it('is answered for, with the line that runs, and is left to go on', async () => {
    const { pid } = await app.ready();
    const reply = await app.post('/ipc/invoke/spin?timeout=300');
    expect(reply).toMatchObject({ code: 'NOT_INITIALIZED', reason: 'main-blocked', mayHaveRun: true });
    expect(reply.detail).toContain(`spin (${app.folder}/blockers.cjs:7:`);
    expect(reply.data.blockedMs).toBeGreaterThanOrEqual(1000);
    expect(reply.data.stack.join()).not.toContain('dist/testing');

    expect((await app.get('/health')).data).toMatchObject({ pid, ready: false, notReady: { reason: 'main-blocked' } });
    expect((await app.get('/health?wait=100')).reason).toBe('main-blocked');
    expect(await app.logs('search=SPINNING&source=Main')).toMatchObject([{ msg: 'spinning' }]);
    expect(await app.logs('search=spinning&level=Warning')).toEqual([]);
    for (const query of ['brief=maybe', 'level=loud', 'limit=-1', 'window=0'])
      expect((await app.get(`/dev/logs?${query}`)).reason).toBe('bad-option');
    expect((await app.get('/health', { headers: { Origin: 'null' } })).reason).toBe('web-page');
    expect(JSON.parse((await cli(['ls', '--json'], app)).stdout)).toMatchObject([{ pid, state: 'main-blocked' }]);

    const refused = await app.post('/ipc/invoke/count?timeout=100');
    expect(refused).toMatchObject({ reason: 'main-blocked', mayHaveRun: false });
    const patient = app.post('/ipc/invoke/count?timeout=30000');
    await thaw();
    expect([(await patient).data, await app.inMain('[plain.count, plain.notes]')]).toEqual([1, [1, [false]]]);
  });

  it('names the native call that it waits in', async () => {
    const { data, detail } = await app.post('/ipc/invoke/shell?timeout=300');
    await thaw();
    expect([data.call, detail]).toEqual([
      'execFileSync',
      expect.stringContaining(`convert (${app.folder}/blockers.cjs:15:`),
    ]);
  });

  it('gives its own answer if it is only slow', async () => {
    expect((await app.invoke('slow')).data).toBe('timed-out');
  });

  it('is found inside a regular expression', async () => {
    const own = await runApp(appWith(bare));
    const { detail, recovery } = await own.post('/ipc/invoke/backtrack?timeout=300');
    expect(detail).toContain(`check (${own.folder}/blockers.cjs:12:`);
    expect(recovery).toContain(bare ? 'kill -9' : 'POST /control/restart');
  });
});

it('run does not end before a blocked app has, though the command between them ends at once', async () => {
  const app = await runApp({ command: (folder) => ['sh', '-c', '"$@"; true', 'sh', ...electronOn(folder)] });
  const { pid } = await app.ready();
  await app.inMain('void setTimeout(() => { for (;;); }, 50)');
  await expect.poll(async () => (await app.get('/health')).data.notReady?.reason).toBe('main-blocked');
  app.child.kill('SIGTERM');
  await expect.poll(() => stillAlive([{ pid }])).toEqual([]);
});

it('a main that is blocked from its first line is found, and does not keep run from ending', async () => {
  const app = await runApp({ files: plainMain(`console.log('begun'); for (;;);`), waitFor: 'nothing' });
  const client = await app.gateway();
  await expect.poll(async () => (await client.get('/health')).data?.notReady?.detail).toContain('main.cjs:5:');
  expect(await client.logs('search=begun')).toMatchObject([{ source: 'main' }]);
  app.child.kill('SIGTERM');
  await app.exited;
  expect(app.output()).toContain('whose main thread is blocked');
});
