import { expect, it } from 'vitest';
import { NODE_WINDOW, plainMain, sharedRun } from '../support/run.js';

const app = sharedRun({
  options: ['--metadata', 'metadata.json', '--redact', 'vault.open'],
  files: {
    'metadata.json': { work: { procedure: '0.job' }, 'app:rpc': { procedure: false } },
    ...plainMain(`
      globalThis.held = [];
      const run = async (name, value) => {
        if (name === 'notes.remove') throw new Error('No such note.');
        if (name === 'notes.wait') await new Promise((resolve) => held.push(resolve));
        return value;
      };
      for (const channel of ['rpc', 'work', 'app:rpc']) ipcMain.handle(channel, (_event, name, value) => run(name, value));
      // As electron-trpc and trpc-electron answer, with superjson.
      ipcMain.on('electron-trpc', (event, { operation: { id, path, input } }) => void run(path, input.json).then(
        (json) => event.reply('electron-trpc', { id, result: { type: 'data', data: { json } } }),
        ({ message }) => event.reply('electron-trpc', { id, error: { json: { message, code: -32603 } } })));
      ipcMain.on('request', (event, { id, method, params }) => void run(method, params).then(
        (data) => event.reply('response', { id, ok: true, data }),
        ({ message }) => event.reply('response', { id, ok: false, error: message })));
      await webContents.fromId(await openWindow(${NODE_WINDOW})).executeJavaScript(\`
        var { ipcRenderer } = require('electron');
        var lastId = 0;
        var ask = (channel, replyChannel, message) => new Promise((resolve) => {
          ipcRenderer.once(replyChannel, (_event, reply) => resolve(reply));
          ipcRenderer.send(channel, message);
        });
        var rpc = (...args) => ipcRenderer.invoke('rpc', ...args).catch((error) => error.message);
        var request = (method, params) => ask('request', 'response', { id: ++lastId, method, params });
        var trpc = (path, json = null) => ask('electron-trpc', 'electron-trpc',
          { method: 'request', operation: { id: ++lastId, type: 'mutation', path, input: { json }, context: {} } }); 0\`);
      globalThis.isSetUp = true;`),
  },
});

const traced = async (query) => (await app.get(`/ipc/trace?${query}`)).data.entries;
const proceduresOf = async (channel) => (await app.get(`/ipc/channels/${channel}`)).data.procedures;
const countsOf = async (channel) =>
  (await proceduresOf(channel)).map(({ name, stats }) => [name, stats.calls, stats.errors]);
const addFault = (fault) => app.post('/ipc/faults', { times: 1, ...fault });

it('tells the procedures of a channel apart in the trace, the stats and the channel', async () => {
  await expect.poll(() => app.inMain('globalThis.isSetUp')).toBe(true);
  await app.inPage(
    `await rpc('notes.add', 1); await rpc('notes.add', 2); await rpc('notes.remove'); await rpc('user.name')`,
  );
  expect(await traced('procedure=notes.add')).toMatchObject(
    [1, 2].map((result) => ({ procedure: 'notes.add', result })),
  );
  expect(await traced('procedure=NOTES.*')).toHaveLength(3);
  expect(await traced('search=REMOVE+pc')).toMatchObject([{ procedure: 'notes.remove' }]);
  expect(await countsOf('rpc')).toEqual([
    ['notes.remove', 1, 1],
    ['notes.add', 2, 0],
    ['user.name', 1, 0],
  ]);
  expect((await app.get('/ipc/stats')).handlers.rpc).toMatchObject({ calls: 4, procedures: await proceduresOf('rpc') });
});

it('goes by the metadata, and takes no path for a name', async () => {
  await app.invoke('work', { job: 'thumbnails' });
  await app.invoke('app:rpc', 'notes.add');
  await app.invoke('files:read', 'notes.add');
  expect((await traced('limit=3')).map(({ procedure }) => procedure)).toEqual(['thumbnails', undefined, undefined]);
  expect(await proceduresOf('app:rpc')).toBe(undefined);
});

it('has a fault meet one procedure, ahead of that of its channel', async () => {
  expect((await addFault({ channel: 'rpc', procedure: 'notes.add', fail: 'Disk full' })).meta).toBe(undefined);
  await addFault({ channel: 'rpc', reply: 'any', times: 2 });
  expect(
    await app.inPage(
      `[await rpc('user.name'), await rpc('notes.add'), await rpc('notes.add'), await rpc('notes.add', 1)]`,
    ),
  ).toEqual(['any', expect.stringContaining('Disk full'), 'any', 1]);

  expect((await addFault({ channel: 'rpc', procedure: 'notes.ad', fail: true })).meta.hint).toContain(
    'Nearest: notes.add',
  );
  await addFault({ channel: 'rpc', procedure: 'user.name', fail: true });
  expect((await app.http('DELETE', '/ipc/faults?procedure=notes.ad')).data).toMatchObject([{ procedure: 'user.name' }]);
  expect((await app.http('DELETE', '/ipc/faults?channel=rpc')).data).toEqual([]);
});

it('pairs a tRPC request with the push that answers it', async () => {
  await app.inPage(`await trpc('notes.remove'); void trpc('notes.wait', 'done')`);
  await expect.poll(() => traced('procedure=notes.wait')).toMatchObject([{ pending: true }]);
  const [{ ms: waitedMs }] = await traced('procedure=notes.wait');
  await app.inMain('held.pop()()');
  const [request, reply] = await traced('procedure=notes.wait');
  expect([request, reply]).toMatchObject([
    { type: 'send', result: 'done' },
    { type: 'receive', replyTo: request.seq },
  ]);
  expect(request.ms).toBeGreaterThanOrEqual(waitedMs);
  expect(await traced('channel=electron-trpc&errors')).toMatchObject([
    { procedure: 'notes.remove', error: 'No such note.' },
  ]);
  expect(await countsOf('electron-trpc')).toEqual([
    ['notes.remove', 1, 1],
    ['notes.wait', 1, 0],
  ]);
});

it("answers a caller's send with that push", async () => {
  const send = (path, query = '') =>
    app.post(`/ipc/send/electron-trpc${query}`, {
      args: [{ method: 'request', operation: { id: path, type: 'query', path, input: { json: 5 } } }],
    });
  expect((await send('notes.add')).data).toEqual({ received: true, returnValue: 5 });
  expect(await send('notes.remove')).toMatchObject({ ok: false, detail: 'No such note.' });
  expect(await send('notes.wait', '?timeout=300')).toMatchObject({ reason: 'timeout', mayHaveRun: true });
});

it('has a fault push the reply that the page waits for', async () => {
  await addFault({ channel: 'electron-trpc', procedure: 'notes.add', fail: 'Disk full' });
  expect(await app.inPage(`await trpc('notes.add', 1)`)).toMatchObject({
    error: { json: { message: 'Disk full', code: -32603 } },
  });
  await addFault({ channel: 'electron-trpc', procedure: 'notes.add', reply: [] });
  expect((await app.inPage(`await trpc('notes.add', 1)`)).result).toEqual({ type: 'data', data: { json: [] } });
});

it("learns an app's own way to reply", async () => {
  await app.inPage(`await request('notes.add', 1); await request('notes.remove')`);
  expect(await traced('channel=request')).toMatchObject([{ result: 1 }, { error: 'No such note.' }]);
  await addFault({ channel: 'request', procedure: 'notes.add', fail: 'Disk full' });
  expect(await app.inPage(`await request('notes.add', 1)`)).toEqual({
    id: expect.any(Number),
    ok: false,
    error: 'Disk full',
  });
  expect(await countsOf('request')).toEqual([
    ['notes.add', 2, 1],
    ['notes.remove', 1, 1],
  ]);
});

it('masks the answer to a request that names a secret', async () => {
  const { cursor } = (await app.get('/ipc/trace')).data;
  await app.inMain(`require('electron').ipcMain.on('settings-rpc', (event, { id }) => event.reply('settings-rpc', { jsonrpc: '2.0', id, result: 'LEAK-1' }));
    require('electron').ipcMain.handle('jsonrpc', (_event, { id }) => ({ jsonrpc: '2.0', id, result: 'LEAK-2' }))`);
  await app.inPage(`await ask('settings-rpc', 'settings-rpc', { jsonrpc: '2.0', id: 1, method: 'settings.get', params: ['apiKey'] });
    await ipcRenderer.invoke('jsonrpc', { jsonrpc: '2.0', id: 2, method: 'settings.get', params: { key: 'apiKey' } });
    await ipcRenderer.invoke('jsonrpc', { jsonrpc: '2.0', id: 3, method: 'auth.getToken' })`);
  const { raw, data } = await app.get(`/ipc/trace?since=${cursor}`);
  expect([data.entries.length, raw.match(/LEAK-\d/g)]).toEqual([4, null]);
});

it("masks by a procedure's name as by a channel's", async () => {
  const { cursor } = (await app.get('/ipc/trace')).data;
  await app.inPage(`await rpc('auth.login', 'ann', 'LEAK-1'); await rpc('vault.open', 'LEAK-2'); await trpc('auth.setPassword', 'LEAK-3');
    await request('auth.refreshToken', 'LEAK-4'); await request('vault.open', { a: 'LEAK-5' })`);
  const { raw, data } = await app.get(`/ipc/trace?since=${cursor}`);
  expect([data.entries.length, data.entries[0].args[1], raw.match(/LEAK-\d/g)]).toEqual([8, 'ann', null]);
});
