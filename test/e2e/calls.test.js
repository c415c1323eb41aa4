import { describe, expect, it } from 'vitest';
import { sharedApp } from '../support/launch.js';

const app = sharedApp();

describe('invoke', () => {
  it('comes from the real page', async () => {
    const reply = await app.invoke('inspect', 1);
    expect(reply).toEqual({
      ok: true,
      data: { from: 1, args: '[ 1 ]' },
      meta: { via: 'bridge', window: 1, ms: expect.any(Number) },
    });
    expect(reply.headers['x-harness-app']).toBe('lab');
  });

  it.each([
    [undefined, []],
    [' \r\n', []],
    ['{"args":[]}', []],
    ['{"args":[1,[2]]}', [1, [2]]],
    ['{"a":1}', [{ a: 1 }]],
    ['"text"', ['text']],
    ['0', [0]],
    ['null', [null]],
    ['\uFEFF{\r\n"a": "é"\r\n}\r\n', [{ a: 'é' }]],
  ])('reads the body %j as %j', async (body, args) => {
    const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
    expect((await app.post('/ipc/invoke/echo', body, { headers })).data).toEqual(args);
  });

  it('hands real values to the handler for tagged ones', async () => {
    const { data } = await app.invoke(
      'inspect',
      { $js: 'Map', value: [[1, { $js: 'Set', value: ['a'] }]] },
      { $js: 'Date', value: '2030-01-31T12:00:00Z' },
      { $js: 'BigInt', value: '9007199254740993' },
      { $js: 'Uint8Array', value: 'AQI=' },
      { $js: 'undefined' },
      { $js: 'Object', value: { $js: 'mine' } },
    );
    expect(data.args).toBe(
      "[ Map(1) { 1 => Set(1) { 'a' } }, 2030-01-31T12:00:00.000Z, 9007199254740993n, Uint8Array(2) [ 1, 2 ], undefined, { '$js': 'mine' } ]",
    );
  });

  describe.each(['evaluate', 'evaluate-wrapped'])('%s', (channel) => {
    it.each([
      ['undefined', { $js: 'undefined' }],
      ['{ ok: true, data: 5 }', 5],
      ['{ ok: true, path: "/a" }', { ok: true, path: '/a' }],
      ['{ ok: false, error: "no" }', { ok: false, error: 'no' }],
      ['{ ok: false, code: "ENOENT", detail: "no" }', { ok: false, code: 'ENOENT', detail: 'no' }],
      ['{ ok: false, error: undefined }', { ok: false, error: { $js: 'undefined' } }],
      ['{ ok: true, data: { ok: true, data: 1 } }', { ok: true, data: 1 }],
      [
        '(() => { const a = { b: {} }; a.b.up = a.b; return [a]; })()',
        [{ b: { up: { $js: 'Cycle', value: expect.stringMatching(/0\.b$/) } } }],
      ],
      ['new TypeError("kept")', expect.objectContaining({ $js: 'Error', message: 'kept' })],
    ])('answers %s', async (js, data) => {
      const reply = await app.invoke(channel, js);
      expect([reply.status, reply.data]).toEqual([200, data]);
    });

    it.each(
      Object.entries({
        VALIDATION: 400,
        UNAUTHORIZED: 403,
        NOT_FOUND: 404,
        CONFLICT: 409,
        LIMIT_EXCEEDED: 413,
        RUNTIME: 500,
        NOT_INITIALIZED: 503,
      }),
    )("gives the handler's %s the status %i and a recovery", async (code, status) => {
      const reply = await app.invoke(
        channel,
        `{ ok: false, code: '${code}', detail: 'why', recovery: undefined, data: 1 }`,
      );
      expect(reply).toEqual({
        ok: false,
        code,
        detail: 'why',
        recovery: expect.stringMatching(/\w+ \w+/),
        data: 1,
        meta: expect.any(Object),
      });
      expect(reply.status).toBe(status);
    });

    it.each(['{ run() {} }', '{ later: Promise.resolve() }', 'new Proxy({}, {})'])(
      'names %s as unclonable',
      async (js) => {
        expect(await app.invoke(channel, js)).toMatchObject({
          code: 'RUNTIME',
          reason: 'unclonable',
          mayHaveRun: true,
        });
      },
    );
  });

  it('runs a thenable result once', async () => {
    await app.invoke('evaluate', '{ then(resolve) { globalThis.thens = (globalThis.thens ?? 0) + 1; resolve(1); } }');
    expect(await app.inMain('thens')).toBe(1);
  });

  it('points to the preferred channel', async () => {
    expect((await app.invoke('notes:addOld')).meta.hint).toContain('POST /ipc/invoke/notes:add.');
  });

  it('reaches a handler on webContents.ipc or on the frame', async () => {
    await app.inMain(`lab.window.webContents.ipc.handleOnce('unhandled', () => 'page')`);
    expect((await app.invoke('unhandled')).data).toBe('page');
    await app.inMain(`lab.window.webContents.mainFrame.ipc.handleOnce('unhandled', () => 'frame')`);
    expect((await app.invoke('unhandled')).data).toBe('frame');
  });

  it('says so when the bridge changes the arguments', async () => {
    const reply = await app.post('/ipc/invoke/echo', '{"__proto__":{"polluted":1},"a":1}');
    expect(reply.data).toEqual([{ a: 1 }]);
    expect(reply.meta.hint).toContain('the bridge changed them');
    expect([await app.inPage('"polluted" in {}'), await app.inMain('"polluted" in {}')]).toEqual([false, false]);
  });
});

describe('a throw', () => {
  it.each([
    ['invoke', 'throw'],
    ['invoke', 'throw-wrapped'],
    ['send', 'note-throws'],
    ['send', 'note-throws-wrapped'],
  ])('in %s %s comes with the main-side error', async (type, channel) => {
    const reply = await app.post(`/ipc/${type}/${channel}`, '"boom"');
    expect(reply).toMatchObject({ ok: false, code: 'RUNTIME', detail: 'boom' });
    expect(reply.meta.error).toMatchObject({
      name: 'RangeError',
      message: 'boom',
      code: 'E_LAB',
      cause: { message: 'the cause' },
      stack: expect.stringMatching(/at failWith .*handlers\.cjs/),
    });
    expect((await app.logs(`search=handler+${channel}'`)).at(-1).msg).toContain('boom');
  });

  it('reaches the page without its stack', async () => {
    expect(await app.inPage(`api.invoke('throw-wrapped', 'boom')`)).toEqual({
      ok: false,
      code: 'RUNTIME',
      detail: 'boom',
      recovery: expect.any(String),
    });
  });

  it.each([
    ['"text"', 'text'],
    ['{ status: 7 }', '{"status":7}'],
  ])('of %s, which is no Error, keeps its text', async (thrown, detail) => {
    for (const channel of ['evaluate', 'evaluate-wrapped']) {
      expect(await app.invoke(channel, `Promise.reject(${thrown})`)).toMatchObject({ code: 'RUNTIME', detail });
    }
  });

  it("goes to its own caller, among other calls and the UI's", async () => {
    await app.inMain('lab.gates = []');
    await app.inPage(`globalThis.noise = setInterval(() => api.invoke('gate', 'from the UI').catch(() => {}), 1)`);
    const messages = Array.from({ length: 20 }, (_, index) => `call ${index}`);
    let answered = false;
    const replies = Promise.all(messages.map((message) => app.invoke('gate', message))).finally(
      () => (answered = true),
    );
    await expect.poll(() => app.inMain('lab.gates.length')).toBeGreaterThan(40);
    await expect
      .poll(() => app.inMain('lab.gates.splice(0).reverse().forEach((open) => open())').then(() => answered))
      .toBe(true);
    await app.inPage('clearInterval(noise)');
    expect((await replies).map(({ meta }) => meta.error.message)).toEqual(messages);
  });
});

describe('send', () => {
  it('answers only once the listener has the message', async () => {
    for (let round = 0; round < 20; round++) {
      expect((await app.post('/ipc/send/note', { args: [round, 'x'] })).data).toEqual({ received: true });
      expect(await app.inMain('lab.notes.at(-1)')).toEqual([round, 'x']);
    }
  });

  it('keeps a name that is both an invoke and a send channel apart', async () => {
    expect((await app.invoke('both')).data).toBe('invoked');
    await app.post('/ipc/send/both');
    expect(await app.inMain('lab.notes.at(-1)')).toEqual(['both']);
  });
});

describe('defineHandler', () => {
  it('passes on the parsed input', async () => {
    expect((await app.invoke('notes:add', { text: 'a' })).data).toEqual({ text: 'a', tags: [] });
  });

  it('names the path of a wrong field', async () => {
    const reply = await app.invoke('notes:add', { text: 'a', tags: [{ name: 1 }] });
    expect([reply.status, reply.code]).toEqual([400, 'VALIDATION']);
    expect(reply.detail).toMatch(/^tags\.0\.name: .*string/);
  });

  it('takes no argument as no fields', async () => {
    expect((await app.invoke('notes:list')).data).toEqual({ limit: 5 });
    expect((await app.invoke('notes:add')).detail).toMatch(/^text: /);
  });

  it('refuses a second argument instead of dropping it', async () => {
    expect(await app.invoke('notes:add', { text: 'a' }, 'more')).toMatchObject({
      code: 'VALIDATION',
      detail: expect.stringContaining('got 2'),
    });
  });
});

describe('a channel that cannot be called', () => {
  it.each([
    ['/ipc/invoke/unhandled', 404, 'no-handler', 'ipcMain.handle'],
    ['/ipc/send/unheard', 404, 'no-handler', 'ipcMain.on'],
    ['/ipc/invoke/undeclared', 403, 'bridge-refused', 'invoke list'],
    ['/ipc/send/undeclared-note', 403, 'bridge-refused', 'send list'],
    ['/ipc/invoke/note', 400, 'wrong-verb', 'POST /ipc/send/note'],
    ['/ipc/send/echo', 400, 'wrong-verb', 'POST /ipc/invoke/echo'],
    ['/ipc/invoke/pushed', 400, 'wrong-verb', 'causes the push'],
    ['/ipc/invoke/notes:ad', 404, 'unknown-channel', 'Nearest: notes:add,'],
    ['/ipc/invoke/ECHO', 404, 'unknown-channel', 'Nearest: echo'],
    ['/ipc/invoke/constructor', 404, 'unknown-channel', 'Nearest'],
    ['/ipc/send/error', 404, 'unknown-channel', 'Nearest'],
  ])('%s answers %i %s, and runs nothing', async (path, status, reason, advice) => {
    const reply = await app.post(path);
    expect(reply).toMatchObject({ ok: false, reason, mayHaveRun: false, recovery: expect.stringContaining(advice) });
    expect([reply.status, await app.inMain('lab.count')]).toEqual([status, 0]);
  });
});

describe('the bridge', () => {
  it('delivers pushes without the event, until unsubscribed', async () => {
    await app.inPage(
      `var first = [], all = [], off = api.on('pushed', (...args) => first.push(args)); api.on('pushed', (n) => all.push(n))`,
    );
    await app.inMain(`lab.window.webContents.send('pushed', 1, 'a')`);
    await expect.poll(() => app.inPage('all')).toEqual([1]);
    await app.inPage('off()');
    await app.inMain(`lab.window.webContents.send('pushed', 2)`);
    await expect.poll(() => app.inPage('all')).toEqual([1, 2]);
    expect(await app.inPage('first')).toEqual([[1, 'a']]);
  });

  it('refuses to listen on an undeclared channel', async () => {
    await expect(app.inPage(`api.on('echo', () => {})`)).rejects.toThrow('receive list');
  });
});
