import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { followEvents } from '../support/events.js';
import { launch } from '../support/launch.js';
import { electronOn, NODE_WINDOW, plainMain, runApp, sharedRun } from '../support/run.js';

const app = sharedRun({
  files: plainMain(`
    plain.page = webContents.fromId(await openWindow(${NODE_WINDOW}));
    plain.shared = { version: 1 };
    plain.reads = 0;
    ipcMain.handle('changes', (_event, input) => ((input.added = true), plain.shared));
    ipcMain.handle('gate', () => new Promise((resolve) => (plain.open = resolve)));
    ipcMain.handle('getter', () => ({ get field() { return ++plain.reads; } }));
    ipcMain.handle('declines', () => ({ ok: false, error: 'No.' }));
    ipcMain.handle('auth:getToken', () => 'tok-123');
    ipcMain.handle('settings:get', () => 'stored-456');`),
});

const asUi = (js) => app.inPage(`var { ipcRenderer } = require('electron'); ${js}`);
const traceOf = async (query = '') => (await app.get(`/ipc/trace?${query}`)).data;
const lastOf = async (channel) => (await traceOf(`channel=${channel}`)).entries.at(-1);

describe('the trace', () => {
  it("has the UI's invokes and sends and main's pushes, in order", async () => {
    await app.inMain('plain.page');
    const { cursor } = await traceOf();
    await asUi(`ipcRenderer.send('note', new Map([[1, 2n]])); await ipcRenderer.invoke('echo', 'a', undefined)`);
    await app.inMain(`plain.page.send('changed', 5)`);
    const common = { time: expect.any(String), window: 1 };
    const ms = expect.any(Number);
    const args = ['a', { $js: 'undefined' }];
    expect(await traceOf(`since=${cursor}`)).toEqual({
      entries: [
        {
          ...common,
          seq: cursor + 1,
          type: 'send',
          channel: 'note',
          args: [{ $js: 'Map', value: [[1, { $js: 'BigInt', value: '2' }]] }],
          ms,
        },
        { ...common, seq: cursor + 2, type: 'invoke', channel: 'echo', args, result: args, ms },
        { ...common, seq: cursor + 3, type: 'receive', channel: 'changed', args: [5] },
      ],
      cursor: cursor + 3,
      dropped: 0,
    });
  });

  it('has arguments and results as they were at the time, and runs no getter', async () => {
    await app.invoke('changes', { id: 1 });
    await app.inMain('plain.shared.version++');
    const { args, result } = await lastOf('changes');
    expect([args, result]).toEqual([[{ id: 1 }], { version: 1 }]);
    expect([(await app.invoke('getter')).data, (await lastOf('getter')).result]).toEqual([
      { field: 1 },
      { field: { $js: 'Getter' } },
    ]);
  });

  it('shows a call in flight as pending', async () => {
    const reply = app.invoke('gate');
    await expect.poll(() => lastOf('gate')).toMatchObject({ pending: true });
    await app.inMain('plain.open(7)');
    await reply;
    expect(await lastOf('gate')).toEqual(expect.not.objectContaining({ pending: true }));
    expect((await lastOf('gate')).result).toBe(7);
  });

  it('filters by failure, whatever its kind', async () => {
    const { cursor } = await traceOf();
    const message = await asUi(`ipcRenderer.send('unheard', 1);
      for (const name of ['echo', 'files:read', 'declines']) await ipcRenderer.invoke(name).catch(() => {});
      await ipcRenderer.invoke('absent', 2).catch((error) => error.message)`);
    expect(message).toBe("Error invoking remote method 'absent': Error: No handler registered for 'absent'");
    expect((await traceOf(`since=${cursor}&errors`)).entries).toMatchObject([
      { channel: 'unheard', args: [1], error: expect.stringContaining('Nothing handles') },
      { channel: 'files:read', error: 'The path is empty.' },
      { channel: 'declines', result: { ok: false, error: 'No.' } },
      { channel: 'absent', args: [2], error: expect.stringContaining('Nothing handles') },
    ]);
    expect((await traceOf(`since=${cursor}&channel=FILES:*`)).entries).toHaveLength(1);
    expect((await app.get('/ipc/trace?since=999999')).detail).toContain('restarted');
  });

  it('masks secrets by their key, by the argument before them and by the channel', async () => {
    await app.invoke('echo', { user: 'ann', password: 'hunter2' }, 'apiKey', 'key-789', 'https://x.test/?token=abc');
    await app.invoke('auth:getToken');
    await app.invoke('settings:get', 'accessToken');
    const entries = await Promise.all(['echo', 'auth:getToken', 'settings:get'].map(lastOf));
    expect(entries[0].args).toEqual([
      { user: 'ann', password: '[redacted]' },
      'apiKey',
      '[redacted]',
      'https://x.test/?token=[redacted]',
    ]);
    expect([entries[1].result, entries[2].result]).toEqual(['[redacted]', '[redacted]']);
  });

  it('hides all of a channel that redact names', async () => {
    const lab = await launch();
    await lab.invoke('login', 'abc', { any: 1 });
    expect((await lab.get('/ipc/trace')).data.entries).toMatchObject([
      { args: ['[redacted]', '[redacted]'], error: '[redacted]' },
    ]);
  });

  it.each([
    ['a text', `'x'.repeat(1e6)`],
    ['a list', `Array.from({ length: 20000 }, (_, id) => ({ id }))`],
    ['bytes', 'new Uint8Array(1e6)'],
    ['a dictionary', `Object.fromEntries(Array.from({ length: 20000 }, (_, id) => ['k' + id, id]))`],
  ])('cuts %s, says so, and still shows what follows it', async (_name, js) => {
    await asUi(`void (await ipcRenderer.invoke('echo', ${js}, 'last'))`);
    const entry = await lastOf('echo');
    expect([entry.args[1], entry.result[1]]).toEqual(['last', 'last']);
    expect(JSON.stringify(entry.args[0])).toMatch(/^(?=.*[cC]ut).{100,4000}$/);
  });

  it('accounts for every entry of a flood', async () => {
    const { cursor } = await traceOf();
    await app.inMain(`for (let n = 0; n < 5000; n++) plain.page.send('flood', n)`);
    const { entries, dropped, omitted } = await traceOf(`since=${cursor}&limit=10`);
    expect([entries.at(-1).args, dropped > 0, entries.length + omitted + dropped]).toEqual([[4999], true, 5000]);
  });
});

describe('the event stream', () => {
  const summary = (events) => events.map(({ event, data }) => `${event} ${data.msg ?? data.channel}`);

  it('has logs and IPC from now on, in order', async () => {
    const { events, response } = await followEvents(app.port);
    expect(response.headers['content-type']).toContain('text/event-stream');
    await app.inMain(`console.log('one\\ntwo'); plain.page.send('changed', { password: 'p' }); console.warn('three')`);
    await expect.poll(() => summary(events)).toEqual(['log one\ntwo', 'ipc changed', 'log three']);
    expect(events[1].data.args).toEqual([{ password: '[redacted]' }]);
  });

  it('takes the filters, and resumes after an id with nothing lost or repeated', async () => {
    const query = 'level=warn&channel=wanted';
    const send = (n) =>
      app.inMain(`console.log('no'); console.warn('${n}'); plain.page.send('other'); plain.page.send('wanted')`);
    const first = await followEvents(app.port, query);
    await send(1);
    await expect.poll(() => summary(first.events)).toEqual(['log 1', 'ipc wanted']);
    first.close();
    await send(2);
    const second = await followEvents(app.port, query, { 'Last-Event-ID': first.events[0].id });
    await expect.poll(() => summary(second.events)).toEqual(['ipc wanted', 'log 2', 'ipc wanted']);
  });

  it('shows a slow call as pending, and again at its end', async () => {
    const { events } = await followEvents(app.port, 'only=ipc');
    const reply = app.invoke('gate');
    await expect.poll(() => events).toMatchObject([{ data: { pending: true } }]);
    await app.inMain(`console.log('not wanted'); plain.open(8)`);
    await reply;
    await expect.poll(() => events).toMatchObject([{}, { data: { seq: events[0].data.seq, result: 8 } }]);
  });

  it('says how much a reader has missed', async () => {
    const { events } = await followEvents(app.port, 'only=ipc');
    await app.inMain(`for (let n = 0; n < 3000; n++) plain.page.send('flood', n)`);
    await expect.poll(() => events.at(-1)?.data.args).toEqual([2999]);
    expect([events[0].event, events[0].data.ipc + events.length - 1]).toEqual(['dropped', 3000]);
  });

  it('drops a reader that stalls, and keeps one that does not', async () => {
    const own = await runApp({ command: (folder) => ['sh', '-c', '"$@" >/dev/null', 'sh', ...electronOn(folder)] });
    const [stalled, lively] = [await followEvents(own.port), await followEvents(own.port, 'search=marker')];
    const { socket, req: request } = stalled.response;
    for (const emitter of [stalled.response, request]) emitter.on('error', () => {});
    socket.pause();
    const flood = async () => {
      await own.inMain(`for (let n = 0; n < 100; n++) console.log(n, 'x'.repeat(7000))`);
      // One that does not read learns of the end only by writing.
      socket.write('\r\n');
      return socket.destroyed;
    };
    await expect.poll(flood, { timeout: 40_000 }).toBe(true);
    await own.inMain(`console.log('marker')`);
    await expect.poll(() => lively.events.at(-1)?.data.msg).toBe('marker');
  });

  it('ends at its timeout, and when the app quits', async () => {
    const own = await runApp();
    await once((await followEvents(own.port, 'timeout=50')).response, 'end');
    const { response } = await followEvents(own.port);
    await Promise.all([once(response, 'end'), own.post('/control/quit')]);
    expect(await own.exited).toEqual([0, null]);
  });
});
