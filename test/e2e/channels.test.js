import { describe, expect, it } from 'vitest';
import { sharedApp } from '../support/launch.js';
import { makeRequestIn } from '../support/network.js';
import { inShell } from '../support/shell.js';

const app = sharedApp();

const namesFor = async (query) => (await app.get(`/ipc/channels?${query}`)).channels.map(({ channel }) => channel);
const shell = async (line) => JSON.parse((await inShell(line)).stdout);

describe('the list', () => {
  it('joins static metadata and defineHandler, and counts what is left after the filter', async () => {
    expect(await app.get('/ipc/channels?category=notes')).toEqual({
      ok: true,
      count: 3,
      described: 3,
      invoke: 2,
      send: 1,
      receive: 0,
      categories: ['Basics', 'notes'],
      channels: [
        {
          channel: 'notes:add',
          type: 'invoke',
          hasHandler: true,
          source: null,
          signature: '(note)',
          observedArgs: null,
          stats: null,
          description: 'Add a note.',
          category: 'notes',
          args: '{ text: string, tags?: { name: string }[], due?: { $js: "Date", value: string } }',
          example: `curl localhost:${app.port}/ipc/invoke/notes:add -d '{"text":"Bob'\\''s note"}'`,
        },
        expect.objectContaining({ channel: 'notes:addOld', prefer: 'notes:add' }),
        expect.objectContaining({ channel: 'note', type: 'send', hasHandler: true }),
      ],
    });
  });

  it.each([
    ['category=BASICS', ['echo']],
    ['category=none', []],
    ['search=NOTE+add', ['notes:add', 'notes:addOld']],
    ['search=send%20text&described=true', ['note']],
    ['search=notes:&described=False', ['notes:list']],
    ['type=Receive', ['pushed']],
    ['search=both', ['both', 'both']],
    ['search=texture', []],
  ])('filters by %s', async (query, names) => {
    expect(await namesFor(query)).toEqual(names);
  });

  it('takes a search as curl sends it, unencoded', async () => {
    expect((await shell(`curl 'localhost:${app.port}/ipc/channels?search=GRÖßE'`)).count).toBe(1);
    const large = `node -p 'JSON.stringify({ größe: 1, rest: "x".repeat(500000) })'`;
    expect((await shell(`${large} | curl 'localhost:${app.port}/ipc/invoke/echo?pick=0.größe' -d @-`)).data).toBe(1);
  });

  it('follows what is registered now', async () => {
    const entry = async (name) => (await app.get(`/ipc/channels/${name}`)).data;
    expect(await entry('undeclared')).toMatchObject({ hasHandler: true, declared: false });
    expect((await entry('unhandled')).hasHandler).toBe(false);
    await app.inMain(
      `var remove = require('electron-dev-harness/main').defineHandler({ channel: 'unhandled', description: 'Late.', handler: () => 1 })`,
    );
    expect(await entry('unhandled')).toMatchObject({ hasHandler: true, description: 'Late.' });
    await app.inMain('remove()');
    expect(await entry('unhandled')).toEqual({
      channel: 'unhandled',
      type: 'invoke',
      hasHandler: false,
      source: null,
      observedArgs: null,
      stats: null,
    });
  });

  it("gives one channel's JSON Schema", async () => {
    expect((await app.get('/ipc/channels/notes:add')).data.inputSchema).toMatchObject({
      type: 'object',
      required: ['text'],
      properties: { text: { type: 'string' } },
    });
  });

  it('serves examples that a shell runs as they stand', async () => {
    const run = async (name) => shell((await app.get(`/ipc/channels/${name}`)).data.example);
    expect((await run('echo')).data).toEqual([1, "it's"]);
    expect((await run('notes:add')).data.text).toBe("Bob's note");
    await run('note');
    expect(await app.inMain('lab.notes.at(-1)')).toEqual([{ text: 'hi' }]);
  });
});

describe('stats', () => {
  it("count each call once, wrapped or not, the UI's too", async () => {
    expect(await app.http('DELETE', '/ipc/stats')).toEqual({ ok: true, handlers: {} });
    for (const channel of ['evaluate', 'evaluate-wrapped']) {
      await app.invoke(channel, '1');
      await app.inPage(`api.invoke('${channel}', '2')`);
      await app.invoke(channel, 'missing');
      await app.invoke(channel, `{ ok: false, code: 'CONFLICT', detail: 'taken, token=abc123' }`);
    }
    const { handlers } = await app.get('/ipc/stats');
    const expected = { calls: 4, errors: 2, errorRate: 0.5, lastError: 'CONFLICT: taken, token=[redacted]' };
    expect(handlers).toMatchObject({ evaluate: expected, 'evaluate-wrapped': expected });
    const { p50Ms, p95Ms, p99Ms, maxMs } = handlers.evaluate;
    expect([0, p50Ms, p95Ms, p99Ms, maxMs]).toEqual([0, p50Ms, p95Ms, p99Ms, maxMs].sort((a, b) => a - b));
    expect((await app.get('/ipc/channels/evaluate')).data.stats).toEqual(handlers.evaluate);
  });

  it("count a message once however many listen, and not the app's own emit", async () => {
    await app.http('DELETE', '/ipc/stats');
    await app.inMain(`const { ipcMain } = require('electron');
      lab.window.webContents.ipc.on('note', () => {});
      ipcMain.on('note', (event) => ipcMain.emit('both', event));
      ipcMain.emit('both')`);
    await app.post('/ipc/send/note');
    await app.post('/ipc/send/note-throws-wrapped', '"late"');
    expect((await app.get('/ipc/stats')).handlers).toEqual({
      note: expect.objectContaining({ calls: 1, errors: 0, lastError: null }),
      'note-throws-wrapped': expect.objectContaining({ calls: 1, errors: 1, lastError: 'late' }),
    });
  });
});

it('the index has a curl line for each route, and the reading ones work', async () => {
  await makeRequestIn(app);
  const { routes } = (await app.get('/?all=true')).data;
  expect(routes.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['/health', '/ipc/invoke/CHANNEL', '/control/quit']),
  );
  for (const { curl } of routes.filter(
    ({ path }) => !/^\/control|^\/ui\/(?!snapshot|wait)|events$|logpoints$|json$/.test(path),
  )) {
    const line = curl
      .replace('send/CHANNEL', 'send/note')
      .replace('CHANNEL', 'echo')
      .replace(/PATH.*/, `api.invoke -d '"count"'`);
    expect(await shell(line), line).toMatchObject({ ok: true });
  }
});
