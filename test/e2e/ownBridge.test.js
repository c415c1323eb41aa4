import { describe, expect, it } from 'vitest';
import { remove } from '../support/launch.js';
import { plainMain, runApp, sharedRun } from '../support/run.js';

const exposing = (name, api) => `
  const { contextBridge, ipcRenderer } = require('electron');
  const own = () => {};
  contextBridge.exposeInMainWorld('${name}', ${api});`;

const ALLOW_LIST = `{
  invoke: (channel, ...args) => channel === 'echo' ? ipcRenderer.invoke(channel, ...args) : Promise.reject(new Error('Not allowed.')),
}`;

const app = sharedRun({
  files: {
    'preload.mjs': `import { contextBridge, ipcRenderer } from 'electron';
      await new Promise((resolve) => setTimeout(resolve));
      const electronAPI = { files: { read: (path) => ipcRenderer.invoke('files:read', path) } };
      if (globalThis.process?.contextIsolated) contextBridge.exposeInMainWorld('electronAPI', electronAPI);
      else window.electronAPI = electronAPI;`,
    'allowList.cjs': exposing('api', ALLOW_LIST),
    'otherName.cjs': exposing('ipc', ALLOW_LIST),
    'notChannels.cjs': exposing(
      'api',
      `{ send: (text) => ipcRenderer.invoke('echo', text), invoke: (name) => ipcRenderer.invoke('app:' + name) }`,
    ),
    'getters.cjs': `window.reads = 0; window.lazy = { get heavy() { reads++; return { run: () => 'ran' }; }, light: () => 1 };`,
    'broken.cjs': `throw new Error('A typo.');`,
    'odd.cjs': exposing(
      'odd',
      `Object.freeze({
        self() { return this.label; },
        label: 'mine',
        'with.dot/slash': () => 'found',
        list: [() => 'first'],
        get lazy() { return { twice: (n) => n * 2 }; },
        data: { when: new Date(0), map: new Map([[1, 2]]), bytes: new Uint8Array([1]), sparse: [, 1], ready: Promise.resolve(5) },
        isOwn: (given) => given === own,
        own,
        second: async (channel) => { await ipcRenderer.invoke('echo'); return ipcRenderer.invoke(channel); },
        refuses() { throw new Error('Not here.'); },
        later: async (path) => { await 0; return ipcRenderer.invoke('files:read', path); },
        swallows: () => ipcRenderer.invoke('files:read', '').catch(() => null),
        either: (isNote) => isNote ? ipcRenderer.send('note') : ipcRenderer.invoke('echo'),
        any: (channel) => ipcRenderer.invoke(channel),
        tell: (channel) => ipcRenderer.send(channel),
        forget: () => void ipcRenderer.removeAllListeners(),
      })`,
    ),
    'whole.cjs': `window.ipc = require('electron').ipcRenderer; window.Thing = class { is() {} }; window.thing = new Thing();`,
  },
});

async function page(webPreferences, kind = 'openWindow') {
  const id = await app.open(kind, { webPreferences });
  const inPage = (path) => `${path}${path.includes('?') ? '&' : '?'}window=${id}`;
  return {
    id,
    get: (path) => app.get(inPage(path)),
    post: (path, body) => app.post(inPage(path), body),
    run: (js) => app.inPage(js, id),
  };
}

describe.each([
  ['a sandboxed preload', {}],
  ['an unsandboxed preload', { sandbox: false }],
  ['a sandboxed preload without isolation', { contextIsolation: false }],
  ['an unsandboxed preload without isolation', { sandbox: false, contextIsolation: false }],
  ['an ES module preload', { sandbox: false, preload: 'preload.mjs' }],
  ['an ES module preload without isolation', { sandbox: false, contextIsolation: false, preload: 'preload.mjs' }],
  ['a session of its own', { partition: 'persist:other' }],
  ['a WebContentsView', { partition: 'in-memory' }, 'openView'],
])('with %s', (_name, webPreferences, kind) => {
  it('a channel is called from that page, and its functions are listed and called', async () => {
    const { id, get, post, run } = await page(webPreferences, kind);
    expect(await post('/ipc/invoke/sender')).toMatchObject({
      data: id,
      meta: { via: 'ipcRenderer', hint: expect.stringContaining("the preload's checks were skipped") },
    });
    expect((await get('/bridge')).data).toContainEqual({ path: 'electronAPI.files.read' });
    expect(await run(`electronAPI.files.read('a')`)).toBe('text of a');
    const known = { path: 'electronAPI.files.read', channel: 'files:read' };
    if (webPreferences.contextIsolation !== false) expect((await get('/bridge')).data).toContainEqual(known);
    expect(await post('/bridge/call/electronAPI.files.read', '"b"')).toMatchObject({
      data: 'text of b',
      meta: { via: 'bridge', window: id, channel: 'files:read' },
    });
    expect((await get('/bridge')).data).toContainEqual(known);
  });
});

it('a page with nodeIntegration and no preload has channels, and no functions', async () => {
  const { id, get, post } = await page({ nodeIntegration: true, contextIsolation: false, preload: '' });
  expect([(await post('/ipc/invoke/sender')).data, (await get('/bridge')).data]).toEqual([id, []]);
});

describe('through ipcRenderer', () => {
  it('values keep their types, and a send arrives', async () => {
    const args = [
      { $js: 'Map', value: [[{ $js: 'BigInt', value: '1' }, { $js: 'undefined' }]] },
      JSON.parse('{"__proto__":1}'),
    ];
    expect(JSON.stringify((await app.invoke('echo', ...args)).data)).toBe(JSON.stringify(args));
    expect((await app.post('/ipc/send/note', '"direct"')).data).toEqual({ received: true });
    expect(await app.inMain('plain.notes.at(-1)')).toEqual(['direct']);
  });

  it('each failure has its cause', async () => {
    expect(await app.invoke('files:read', '')).toMatchObject({
      code: 'RUNTIME',
      detail: 'The path is empty.',
      meta: { error: { name: 'TypeError', code: 'E_PATH', stack: expect.stringContaining('readFile') } },
    });
    expect((await app.post('/ipc/send/note-throws')).meta.error.stack).toMatch(/^(?!.*dist.testing).*takeNote/s);
    expect((await app.invoke('unclonable')).reason).toBe('unclonable');
    expect(await app.post('/ipc/invoke/never?timeout=200')).toMatchObject({ reason: 'timeout', mayHaveRun: true });
  });

  it('a call in flight is answered when its page reloads', async () => {
    const { post } = await page();
    const pending = () => app.get('/ipc/stats').then(({ handlers }) => handlers.never?.pending ?? 0);
    const before = await pending();
    const reply = post('/ipc/invoke/never');
    await expect.poll(pending).toBe(before + 1);
    await post('/control/reload');
    expect(await reply).toMatchObject({ reason: 'navigated', mayHaveRun: true });
  });

  it('the hint names the function that the UI uses, or a bridge under another name', async () => {
    await app.inPage(`electronAPI.files.read('a')`);
    expect((await app.invoke('files:read', 'a')).meta.hint).toContain('POST /bridge/call/electronAPI.files.read');
    expect((await (await page({ preload: 'otherName.cjs' })).post('/ipc/invoke/echo')).meta.hint).toContain(
      'If ipc is the bridge',
    );
  });

  it('a preload that threw is reported, unless the caller goes around it', async () => {
    const { post } = await page({ preload: 'broken.cjs' });
    expect(await post('/ipc/invoke/echo')).toMatchObject({ reason: 'preload-error', mayHaveRun: false });
    expect((await post('/ipc/invoke/echo?via=ipcRenderer')).data).toEqual([]);
  });
});

describe('a hand-written bridge with an allow-list', () => {
  it('refuses by curl what it refuses in the UI, until the caller goes around it', async () => {
    const { post } = await page({ preload: 'allowList.cjs' });
    expect((await post('/ipc/invoke/echo', 1)).meta).toEqual({
      via: 'bridge',
      window: expect.any(Number),
      ms: expect.any(Number),
    });
    expect(await post('/ipc/invoke/count')).toMatchObject({
      code: 'UNAUTHORIZED',
      reason: 'bridge-refused',
      detail: expect.stringContaining('Not allowed.'),
      mayHaveRun: false,
    });
    expect(await app.inMain('plain.count')).toBe(0);
    expect(await post('/ipc/invoke/count?via=IPCrenderer')).toMatchObject({ data: 1, meta: { via: 'ipcRenderer' } });
    expect((await post('/ipc/send/note')).meta.hint).toContain('no api.send');
  });

  it('is not what every api.send or api.invoke is, and the reply says what that did instead', async () => {
    const { post } = await page({ preload: 'notChannels.cjs' });
    expect(await post('/ipc/send/note')).toMatchObject({
      detail: 'api.send did not pass "note" on. It used "echo" instead, whose handler has run.',
      recovery: expect.stringContaining('?via=ipcRenderer'),
      mayHaveRun: true,
    });
    expect((await post('/ipc/invoke/count')).detail).toContain('"app:count" instead, which nothing handles');
    expect((await app.get('/ipc/doctor')).raw).not.toContain('app:count');
  });

  it('may have another name', async () => {
    const named = await runApp({ options: ['--bridge', 'ipc'], files: { 'preload.cjs': exposing('ipc', ALLOW_LIST) } });
    expect([(await named.invoke('echo')).meta.via, (await named.invoke('count')).reason]).toEqual([
      'bridge',
      'bridge-refused',
    ]);
  });
});

describe('exposed functions', () => {
  it('reach the page as they would with no harness', async () => {
    const { run } = await page({ preload: 'odd.cjs' });
    expect(
      await run(
        '[odd.self(), odd.lazy.twice(2), +odd.data.when, odd.data.map.get(1), odd.data.bytes[0], odd.data.sparse.length, await odd.data.ready]',
      ),
    ).toEqual(['mine', 4, 0, 2, 1, 2, 5]);
  });

  it('are found by any usual spelling, and nothing else of the page is', async () => {
    const { post, run } = await page({ preload: 'odd.cjs' });
    for (const path of ['odd.self', 'window.odd.self', 'odd/self/', 'odd.self()']) {
      expect((await post(`/bridge/call/${path}`)).data, path).toBe('mine');
    }
    expect((await post('/bridge/call/odd.with.dot/slash')).data).toBe('found');
    expect((await post('/bridge/call/odd.list.0')).data).toBe('first');
    await run('var own = () => 1');
    for (const path of ['own', 'location.reload', 'odd.label', 'odd.self.constructor', 'odd.toString', 'odd.slef']) {
      expect(await post(`/bridge/call/${path}`), path).toMatchObject({ reason: 'unknown-function', mayHaveRun: false });
    }
    expect((await post('/bridge/call/odd.slef')).data.nearest[0]).toBe('odd.self');
  });

  it('know each other when the page hands one back', async () => {
    expect(await (await page({ preload: 'odd.cjs' })).run('odd.isOwn(odd.own)')).toBe(true);
  });

  it('are traced to the window that has them', async () => {
    await page({ preload: 'odd.cjs' });
    expect((await (await page()).post('/bridge/call/odd.self')).recovery).toMatch(/Add \?window=\d+/);
  });

  it('behind a getter are read only to be called', async () => {
    const { get, post, run } = await page({ preload: 'getters.cjs', contextIsolation: false });
    expect((await get('/bridge')).data).toEqual([{ path: 'lazy.heavy', unread: true }, { path: 'lazy.light' }]);
    await post('/bridge/call/lazy.light');
    expect([await run('reads'), (await post('/bridge/call/lazy.heavy.run')).data]).toEqual([0, 'ran']);
  });

  it('show each channel that is their own', async () => {
    const { get, run } = await page({ preload: 'odd.cjs' });
    await run(`odd.either(true); await odd.either(false); await odd.any('echo')`);
    const { data } = await get('/bridge');
    expect(data).toContainEqual({ path: 'odd.either', channel: 'note', channels: ['note', 'echo'] });
    expect(data).toContainEqual({ path: 'odd.any' });
  });

  it('fail with the cause, from whichever side it comes', async () => {
    const { post } = await page({ preload: 'odd.cjs' });
    const call = (name, ...args) => post(`/bridge/call/odd.${name}`, { args });
    const inMain = (name) => ({ error: { stack: expect.stringContaining(name) } });
    expect(await call('refuses')).toMatchObject({ code: 'RUNTIME', detail: 'Not here.' });
    expect(await call('any', 'files:read')).toMatchObject({ detail: 'The path is empty.', meta: inMain('readFile') });
    expect(await call('later', '')).toMatchObject({ detail: 'The path is empty.', meta: inMain('readFile') });
    expect((await call('second', 'files:read')).meta).toMatchObject({ channel: 'files:read', ...inMain('readFile') });
    expect(await call('second', 'absent')).toMatchObject({ reason: 'no-handler', meta: { channel: 'absent' } });
    expect(await call('swallows')).toMatchObject({ ok: true, data: null, meta: inMain('readFile') });
    expect(await call('tell', 'note-throws')).toMatchObject({ code: 'RUNTIME', meta: inMain('takeNote') });
    expect((await call('any', 'unclonable')).reason).toBe('unclonable');
    expect([(await call('any', 'absent')).reason, (await call('tell', 'absent')).reason]).toEqual([
      'no-handler',
      'no-handler',
    ]);
    expect((await post('/bridge/call/odd.any?timeout=200', '"never"')).detail).toContain('handler of "never" started');
  });

  it('each get their own error when many are called at once', async () => {
    const { post } = await page();
    const paths = Array.from({ length: 20 }, (_, index) => (index % 2 ? `file ${index}` : ''));
    const replies = await Promise.all(
      paths.map((path) => post('/bridge/call/electronAPI.files.read', { args: [path] })),
    );
    expect(replies.map(({ data, meta }) => meta.error?.code ?? data)).toEqual(
      paths.map((path) => (path ? `text of ${path}` : 'E_PATH')),
    );
  });

  it("may remove all of ipcRenderer's listeners", async () => {
    const { post } = await page({ preload: 'odd.cjs' });
    await post('/bridge/call/odd.forget');
    expect((await post('/ipc/invoke/echo')).data).toEqual([]);
  });

  it('include the methods of ipcRenderer itself without isolation, and a class stays itself', async () => {
    const { post, run } = await page({ preload: 'whole.cjs', contextIsolation: false });
    expect((await post('/bridge/call/ipc.invoke', { args: ['echo', 1] })).data).toEqual([1]);
    expect(await run('thing.constructor === Thing')).toBe(true);
  });
});

describe("the harness's preload", () => {
  it("outlasts an app's setPreloads, and the loss of its file", async () => {
    const own = await runApp();
    const { filePath } = await own.inMain(
      `var { defaultSession } = require('electron').session; defaultSession.getPreloadScripts().find(({ id }) => id === 'electron-dev-harness')`,
    );
    for (const spoil of [() => own.inMain('defaultSession.setPreloads([])'), () => remove(filePath)]) {
      await spoil();
      await own.post('/control/reload');
      expect((await own.invoke('echo')).data).toEqual([]);
    }
    expect(await own.logs('search=preload-error')).toEqual([]);
    expect(await own.inMain('defaultSession.getPreloadScripts().length')).toBe(1);
  });
});

describe('the default window of an app with no bridge', () => {
  it('is the one with a preload, not a splash screen, a hidden helper or a later window', async () => {
    const own = await runApp({
      files: plainMain(`
        await openWindow({ webPreferences: { preload: '' } });
        await openWindow({ show: false });
        console.log('main is', await openView());`),
    });
    const main = Number((await own.printed(/main is (\d+)/))[1]);
    await own.inMain(`void require('./windows.cjs').openWindow()`);
    const senders = await Promise.all(Array.from({ length: 5 }, () => own.invoke('sender')));
    expect(senders.map(({ data }) => data)).toEqual(Array(5).fill(main));
  });
});
