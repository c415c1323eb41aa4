import { describe, expect, it } from 'vitest';
import { plainMain, runApp, sharedRun } from '../support/run.js';

const files = (bridge) => ({
  'preload.cjs': `
    const { contextBridge, ipcRenderer } = require('electron');
    const invoke = (channel, ...args) => (channel === 'refused' ? Promise.reject(new Error('No.')) : ipcRenderer.invoke(channel, ...args));
    const send = (...args) => ipcRenderer.send(...args);
    const slowly = async (...args) => { for (let hop = 0; hop < 9; hop++) await null; return invoke(...args); };
        const later = (...args) => void setTimeout(() => send(...args), 40);
    contextBridge.exposeInMainWorld('api', ${bridge});`,
  ...plainMain(`
    globalThis.ran = [];
    const state = { count: 0 };
    const handle = (name, handler) => ipcMain.handle(name, (event, ...args) => (ran.push(args[0] ?? name), handler(event, ...args)));
    handle('step', async (_event, id, ms = 0) => { await new Promise((resolve) => setTimeout(resolve, ms)); ran.push('end ' + id); return id; });
    handle('bump', () => (state.count++, state));
    handle('boom', (_event, id) => { throw new Error('boom ' + id); });
    handle('opaque', () => ({ method() {} }));
    handle('refused', () => {});
    handle('logLater', () => void setTimeout(() => console.log('later'), 50));
    handle('held', () => new Promise((resolve) => (globalThis.release = resolve)));
    handle('meet', () => (globalThis.meeting ??= Promise.withResolvers(), ran.length === 3 && meeting.resolve('met'), meeting.promise));
    handle('large', (_event, _id, length) => 'x'.repeat(length));
    handle('ask', () => require('electron').dialog.showSaveDialog({}));
    handle('reload', ({ sender }) => (sender.reload(), new Promise((resolve) => (globalThis.held = resolve))));
    handle('crash', ({ sender }) => (sender.forcefullyCrashRenderer(), new Promise((resolve) => (globalThis.held = resolve))));
    ipcMain.on('tell', (_event, id) => ran.push(id));
    webContents.fromId(await openWindow()).setBackgroundThrottling(false);`),
});

const callsOf = (calls) => calls.map(([channel, ...args]) => ({ channel, args }));

describe.each([
  ['a bridge', '{ invoke, send }'],
  ['a bridge that awaits before it calls', '{ invoke: slowly, send }'],
  ['a bridge that sends after a timer', '{ invoke, send: later }'],
  ['a bridge with no send', '{ invoke }'],
  ['no bridge', '{}'],
])('a batch through %s', (_, bridge) => {
  const app = sharedRun({ files: files(bridge) });
  const batch = (calls, options = {}, query = '') =>
    app.post(`/ipc/batch${query}`, { calls: callsOf(calls), ...options });
  const ran = () => app.inMain('ran.splice(0)');

  it('runs in order, each call after the one before has ended', async () => {
    const date = { $js: 'Date', value: '2030-01-31T00:00:00.000Z' };
    const { data, meta } = await batch([
      ['step', 'a', 30],
      ['tell', 'b'],
      ['step', 'c'],
      ['echo', date, [1]],
    ]);
    expect(data).toEqual(['a', { received: true }, 'c', [date, [1]]].map((value) => ({ ok: true, data: value })));
    expect([meta.failed, await ran()]).toEqual([0, ['a', 'end a', 'b', 'c', 'end c']]);
  });

  it('keeps the order when it is too large for one script', async () => {
    const text = 'x'.repeat(3e6);
    await batch([
      ['tell', 'a', text],
      ['tell', 'b', text],
      ['bump', 'c'],
    ]);
    expect(await ran()).toEqual(['a', 'b', 'c']);
  });

  it('says which calls skipped the bridge', async () => {
    const { meta } = await batch([['echo'], ['tell']]);
    const [via, which] = { '{}': ['ipcRenderer', 'Calls'], '{ invoke }': ['bridge', 'The sends'] }[bridge] ?? [
      'bridge',
    ];
    expect([meta.via, meta.hint?.split(' went')[0]]).toEqual([via, which]);
    await ran();
  });

  it('runs at once when asked to', async () => {
    const { data } = await batch([['meet'], ['meet'], ['meet']], { parallel: true });
    expect(data.map((entry) => entry.data)).toEqual(['met', 'met', 'met']);
    await ran();
  });

  it.each([false, true])('lets no failure cost another call, with parallel %s', async (parallel) => {
    const { ok, data, meta } = await batch(
      [['boom', 1], ['ecoh'], ['opaque'], ['boom', 2], ['ask'], ['echo', 'last']],
      { parallel },
    );
    expect([ok, meta.failed]).toEqual([true, 4]);
    expect(data).toMatchObject([
      { code: 'RUNTIME', meta: { error: { message: 'boom 1', stack: expect.stringContaining('main.cjs') } } },
      { reason: 'unknown-channel', mayHaveRun: false },
      { code: 'RUNTIME', reason: 'unclonable' },
      { meta: { error: { message: 'boom 2' } } },
      { ok: true, meta: { dialogs: [{ outcome: 'cancelled' }] } },
      { ok: true, data: ['last'] },
    ]);
    await ran();
  });

  it('says which calls ran when the time runs out, and never runs the rest', async () => {
    const { data, meta } = await batch(
      [['echo', 1], ['held'], ['step', 'late'], ['tell', 'later']],
      {},
      '?timeout=700',
    );
    const notRun = { reason: 'timeout', mayHaveRun: false };
    expect(data).toMatchObject([{ data: [1] }, { reason: 'timeout', ran: true, mayHaveRun: true }, notRun, notRun]);
    expect(meta.via).toBe(bridge === '{}' ? 'ipcRenderer' : 'bridge');
    await app.inMain('release()');
    await batch([['echo'], ['echo']]);
    expect(await ran()).toEqual(['held']);
  });

  it.each([
    ['reload', 'navigated'],
    ['crash', 'renderer-gone'],
  ])('keeps the results from before a %s, as they were', async (channel, reason) => {
    const { data } = await batch([['bump'], ['bump'], ['boom', 3], [channel], ['step', 'never']]);
    expect(data[1].data.count).toBe(data[0].data.count + 1);
    expect(data.slice(2)).toMatchObject([{ detail: 'boom 3' }, { reason, ran: true }, { reason, mayHaveRun: false }]);
    await app.post('/control/reload');
    expect(await ran()).toEqual(['bump', 'bump', 3, channel]);
  });
});

describe('a batch', () => {
  const app = sharedRun({ files: files('{ invoke, send }') });

  it('takes 1,000 calls and gives each its own answer, but refuses more', async () => {
    const numbers = Array.from({ length: 1001 }, (_, index) => index);
    const calls = callsOf(numbers.map((number) => ['echo', number]));
    expect(await app.post('/ipc/batch', { calls })).toMatchObject({ code: 'LIMIT_EXCEEDED', mayHaveRun: false });
    for (const parallel of [false, true]) {
      const { data } = await app.post('/ipc/batch', { calls: calls.slice(1), parallel });
      expect(data.map((entry) => entry.data[0])).toEqual(numbers.slice(1));
    }
    expect((await app.get('/ipc/stats')).handlers.echo.calls).toBe(2000);
    expect((await app.post('/ipc/batch', { calls: [] })).data).toEqual([]);
  });

  it.each([[null], [{ args: [] }], [{ channel: 'echo', args: 1 }], [{ channel: 'echo', arg: [] }]])(
    'runs nothing if an entry is %j',
    async (entry) => {
      const reply = await app.post('/ipc/batch', { calls: [{ channel: 'step' }, entry] });
      expect(reply).toMatchObject({
        code: 'VALIDATION',
        detail: expect.stringContaining('calls[1]'),
        mayHaveRun: false,
      });
      expect(await app.inMain('ran')).toEqual([]);
    },
  );

  it("respects the bridge's refusal, and lists effects", async () => {
    const { data, effects } = await app.post('/ipc/batch?effects=true', { calls: callsOf([['refused'], ['echo', 1]]) });
    expect(data).toMatchObject([{ reason: 'bridge-refused', mayHaveRun: false }, { ok: true }]);
    expect(effects.ipc.map(({ channel, args }) => [channel, args])).toEqual([['echo', [1]]]);
  });

  it('gathers the effects that come after its calls have ended', async () => {
    const { effects } = await app.post('/ipc/batch?settle=500', { calls: callsOf([['logLater']]) });
    expect(effects.logs).toMatchObject([{ msg: 'later' }]);
  });

  it('loses only the results that do not fit', async () => {
    const { data } = await app.post('/ipc/batch?timeout=50000', {
      calls: callsOf([['large', 1, 40e6], ['large', 2, 40e6], ['echo']]),
    });
    expect(data.map(({ ok, reason }) => reason ?? ok)).toEqual([true, 'reply-too-large', true]);
  });
});

it('calls that come together do not wait for a slow one, and their mark never shows', async () => {
  const app = await runApp({ files: files('{ invoke: slowly, send }') });
  const held = app.invoke('held');
  const replies = await Promise.all(
    Array.from({ length: 200 }, (_, index) => app.invoke(index % 2 ? 'boom' : 'echo', index)),
  );
  expect(replies.map(({ data, meta }) => data ?? meta.error.message)).toEqual(
    replies.map((_, index) => (index % 2 ? `boom ${index}` : [index])),
  );
  await app.inMain('release(7)');
  expect((await held).data).toBe(7);
  expect((await app.get('/ipc/trace?limit=300')).raw).not.toContain('electron-dev-harness:');
});
