import { describe, expect, it } from 'vitest';
import { plainMain, sharedRun } from '../support/run.js';

const BRIDGE = `const { contextBridge, ipcRenderer } = require('electron');
  contextBridge.exposeInMainWorld('api', {
    invoke: (...call) => ipcRenderer.invoke(...call),
    send: (...call) => ipcRenderer.send(...call),
    twoSteps: async (name) => { await ipcRenderer.invoke('echo', name); return ipcRenderer.invoke('work', name); },
  });
  setInterval(() => { console.log('page noise'); ipcRenderer.invoke('work', 'same'); }, 5);`;

describe.each([
  ['under run', ''],
  ['with the library', `await require('electron-dev-harness/testing').startTestingServer();`],
])('%s', (name, start) => {
  const app = sharedRun({
    ...(start && { bare: true }),
    files: {
      'preload.cjs': BRIDGE,
      ...plainMain(`${start}
        const { registerStateSource } = require('electron-dev-harness/main');
        const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        const store = (plain.store = { notes: ['old'], account: { name: 'ann', password: 'one' } });
        registerStateSource('store', () => store);
        let runs = 0;
        ipcMain.handle('work', async ({ sender }, label) => {
          const run = ++runs;
          console.log('begins', label, run);
          await pause(20);
          sender.send('done', label, run);
          return run;
        });
        ipcMain.handle('add', async ({ sender }, text) => {
          await pause(20);
          console.log('adding', text);
          store.notes.unshift(text);
          sender.send('added', text);
          if (!text) throw new Error('No text.');
        });
        ipcMain.on('slow-note', async (event) => { await pause(150); console.log('noted'); event.reply('noted'); });
        ipcMain.handle('later', () => void setTimeout(console.log, 400, 'late'));
        ipcMain.handle('ticks', () => void (plain.timer = setInterval(console.log, 5, 'tick')));
        ipcMain.handle('password', () => void (store.account.password = 'two'));
        const page = webContents.fromId(await openWindow());
        setInterval(() => { console.log('timer noise'); page.send('noise'); }, 5);`),
    },
  });
  const withEffects = (path, body, query = '') => app.post(`${path}?effects=true${query}`, body);
  const brief = ({ logs, ipc }) => ({
    logs: logs.map(({ msg }) => msg),
    ipc: ipc.map(({ channel, args }) => [channel, ...args]),
  });

  it("one reply has a handler's log line, its push and its change of state, and none of the noise", async () => {
    const [{ effects }] = await Promise.all([withEffects('/ipc/invoke/add', '"new"'), app.invoke('work', 'beside')]);
    expect(effects).toEqual({
      logs: [{ seq: expect.any(Number), time: expect.any(String), level: 'info', source: 'main', msg: 'adding new' }],
      ipc: [
        {
          seq: expect.any(Number),
          time: expect.any(String),
          type: 'receive',
          channel: 'added',
          window: 1,
          args: ['new'],
        },
      ],
      state: [{ path: 'store.notes.0', after: 'new' }],
    });
  });

  it.each(['bridge', 'ipcRenderer'])(
    'twenty calls at once by %s, all alike and like those of the UI, each get their own',
    async (via) => {
      const replies = await Promise.all(
        Array.from({ length: 20 }, () => withEffects('/ipc/invoke/work', '"same"', `&via=${via}`)),
      );
      expect(replies.map(({ effects }) => brief(effects))).toEqual(
        replies.map(({ data }) => ({ logs: [`begins same ${data}`], ipc: [['done', 'same', data]] })),
      );
    },
  );

  if (name !== 'under run') return;

  it('a throw has its effects, and its stack', async () => {
    const { meta, effects } = await withEffects('/ipc/invoke/add', '""');
    expect([meta.error.stack, effects.state]).toEqual([
      expect.stringContaining('main.cjs'),
      [{ path: 'store.notes.0', after: '' }],
    ]);
  });

  it('an async listener is waited for', async () => {
    expect(brief((await withEffects('/ipc/send/slow-note')).effects)).toEqual({ logs: ['noted'], ipc: [['noted']] });
  });

  it('what comes later is waited for on request', async () => {
    expect(brief((await withEffects('/ipc/invoke/later', undefined, '&settle=1500')).effects).logs).toEqual(['late']);
  });

  it("an interval that a call has started ends no reply, and is no other call's", async () => {
    expect(brief((await withEffects('/ipc/invoke/ticks')).effects).logs).toContain('tick');
    expect(brief((await withEffects('/ipc/invoke/echo')).effects).logs).toEqual([]);
    await app.inMain('clearInterval(plain.timer)');
  });

  it('an exposed function shows each of its calls, and theirs', async () => {
    const { data, effects } = await withEffects('/bridge/call/api.twoSteps', '"mine"');
    expect(brief(effects)).toEqual({
      logs: [`begins mine ${data}`],
      ipc: [
        ['echo', 'mine'],
        ['work', 'mine'],
        ['done', 'mine', data],
      ],
    });
  });

  it('code shows what it did, in a page and in main', async () => {
    const inPage = brief(
      (await withEffects('/test/execute', { js: `console.log('mine'); void api.invoke('add', 'coded')` })).effects,
    );
    expect([inPage.logs.filter((msg) => msg !== 'page noise'), inPage.ipc]).toEqual([
      ['mine', 'adding coded'],
      [
        ['add', 'coded'],
        ['added', 'coded'],
      ],
    ]);
    const { effects } = await withEffects('/test/execute', {
      js: `await 0; console.log('mine'); plain.store.count = 1`,
      process: 'main',
    });
    expect([brief(effects).logs, effects.state]).toEqual([['mine'], [{ path: 'store.count', after: 1 }]]);
  });

  it('code that waits for a timer is pointed to the calls that may be its own', async () => {
    const { effects } = await withEffects('/test/execute', {
      js: `await new Promise((go) => setTimeout(go)); await api.invoke('echo', 'timed')`,
    });
    const { entries } = (await app.get(`${/GET (\S+)\.$/.exec(effects.hint)[1]}&channel=echo`)).data;
    expect(entries).toMatchObject([{ args: ['timed'] }]);
  });

  it('a secret that changed is named, and not shown', async () => {
    expect((await withEffects('/ipc/invoke/password')).effects.state).toEqual([
      { path: 'store.account.password', before: '[redacted]', after: '[redacted]' },
    ]);
  });

  it('a source that throws costs no other, and a call that has not run has none', async () => {
    await app.inMain(
      `var remove = require('electron-dev-harness/main').registerStateSource('bad', () => { throw new Error('Broken.'); })`,
    );
    const { effects } = await withEffects('/ipc/invoke/add', '"more"');
    expect([effects.state.length, effects.errors.bad.reason]).toEqual([1, 'source-threw']);
    await app.inMain('remove()');
    expect(await withEffects('/ipc/invoke/absent')).not.toHaveProperty('effects');
    expect(await app.invoke('echo')).not.toHaveProperty('effects');
  });
});
