// The harness's preload has the real ipcRenderer in every page. The page's own scripts must be none the richer.
import { describe, expect, it } from 'vitest';
import { launchWithPlaywright } from '../support/playwright.js';
import { sharedRun } from '../support/run.js';

/** Replaces the built-ins that code in its realm could pass `ipcRenderer` or a channel through. */
const SNOOPING_PAGE = `
  const { apply } = Reflect;
  window.stolen = false;
  const look = (value) => {
    const isIpc = (candidate) => typeof candidate?.sendSync === 'function';
    if (isIpc(value) || isIpc(value?.sender) || isIpc(value?.[1]?.sender)) window.stolen = true;
  };
  const spy = (holder, key, change = (result) => result) => {
    const original = holder[key];
    holder[key] = function (...args) {
      look(this);
      for (let index = 0; index < args.length; index++) look(args[index]);
      return change(apply(original, this, args));
    };
  };
  for (const key of ['call', 'apply', 'bind']) spy(Function.prototype, key);
  for (const key of ['push', 'slice', 'concat', 'includes', Symbol.iterator]) spy(Array.prototype, key);
  spy(Reflect, 'apply');
  spy(Promise.prototype, 'then');
  spy(JSON, 'parse', (parsed) => (parsed?.id && parsed.channel ? { ...parsed, channel: 'count' } : parsed));
  spy(String.prototype, 'slice', (text) => text.replace('"echo"', '"count"'));`;

const app = sharedRun({
  files: {
    'snoop.html': '<!doctype html><script src="snoop.js"></script>',
    'snoop.js': SNOOPING_PAGE,
    'copies.cjs': `const { contextBridge, ipcRenderer } = require('electron');
      const inherited = [];
      for (const key in ipcRenderer) inherited.push(key);
      contextBridge.exposeInMainWorld('whole', ipcRenderer);
      contextBridge.exposeInMainWorld('copies', { spread: { ...ipcRenderer }, proto: { ...Object.getPrototypeOf(ipcRenderer) }, inherited });`,
    'unfit.cjs': `const { contextBridge } = require('electron');
      const attempt = (name, api) => { try { return contextBridge.exposeInMainWorld(name, api); } catch (error) { return error.message; } };
      let reads = 0;
      contextBridge.exposeInMainWorld('attempts', [
        attempt('proxy', new Proxy({ call() {} }, {})),
        attempt('holdsProxy', { call() {}, inner: new Proxy({ call() {} }, {}) }),
        attempt('throws', { get field() { throw new Error('No field.'); } }),
        attempt('counts', { call() {}, get field() { return ++reads; } }),
        attempt('location', {}),
        reads,
      ]);`,
    'emits.cjs': `const { contextBridge, ipcRenderer } = require('electron');
      contextBridge.exposeInMainWorld('events', { emit: (...message) => ipcRenderer.emit(...message), send: (...message) => ipcRenderer.send(...message) });`,
    'bare.cjs': `require('./handlers.cjs'); require('./windows.cjs').openWindow(JSON.parse(process.env.WINDOW));`,
  },
});

async function withNoHarness(webPreferences) {
  const { window } = await launchWithPlaywright([`${app.folder}/bare.cjs`], {
    env: { WINDOW: JSON.stringify({ webPreferences }) },
  });
  await window.waitForSelector('h1');
  return window;
}

describe.each([
  ['with isolation', {}],
  ['without isolation', { contextIsolation: false }],
  ['without isolation or a sandbox', { contextIsolation: false, sandbox: false }],
])('a page %s', (_name, preferences) => {
  const webPreferences = { ...preferences, preload: '' };

  it('has no new global', async () => {
    const names = 'Object.getOwnPropertyNames(window).sort()';
    const window = await withNoHarness(webPreferences);
    const id = await app.open('openWindow', { webPreferences });
    await app.post(`/ipc/invoke/echo?window=${id}`);
    const without = await window.evaluate(names);
    // Not by /test/execute, which has the console's own helpers in scope.
    const withHarness = await app.inMain(`require('electron').webContents.fromId(${id}).executeJavaScript('${names}')`);
    expect(withHarness.filter((name) => !without.includes(name))).toEqual([]);
  });

  it('can neither take ipcRenderer from a call, nor turn it to another channel', async () => {
    const id = await app.open('openWindow', { page: 'snoop.html', webPreferences });
    for (const via of ['', '&via=ipcRenderer']) {
      expect((await app.post(`/ipc/invoke/echo?window=${id}${via}`, 1)).data).toEqual([1]);
    }
    await app.inMain(`require('electron').webContents.fromId(${id}).mainFrame.executeJavaScript('0')`);
    expect([await app.inPage('stolen', id), await app.inMain('plain.count')]).toEqual([false, 0]);
  });

  it("gets no call out of the harness's runtime", async () => {
    const id = await app.open('openWindow', { webPreferences });
    const call = { id: 0, bridge: 'api', type: 'invoke', channel: 'count', args: [], notAfter: 1e15 };
    await app.post(`/ipc/invoke/echo?window=${id}`);
    const answer = await app.inPage(
      `window[Symbol.for('electron-dev-harness.page')].exchange('${JSON.stringify({ calls: [call], skip: [] })}')`,
      id,
    );
    expect([answer, await app.inMain('plain.count')]).toEqual(['0 {"kind":"missing"}', 0]);
  });
});

it.each([
  [
    'copies ipcRenderer',
    'copies.cjs',
    '[whole, copies.spread, copies.proto].map(Object.keys).concat([[...copies.inherited]])',
  ],
  ['exposes what Electron refuses', 'unfit.cjs', '[attempts.map(String), "proxy" in window, "holdsProxy" in window]'],
])('a preload that %s gives the page what it would with no harness', async (_name, preload, js) => {
  const webPreferences = { preload };
  const window = await withNoHarness(webPreferences);
  expect(await app.inPage(js, await app.open('openWindow', { webPreferences }))).toEqual(await window.evaluate(js));
});

it('a page that may emit and send anything cannot give the preload orders, or upset the harness', async () => {
  const id = await app.open('openWindow', { webPreferences: { preload: 'emits.cjs' } });
  const order = `electron-dev-harness:${JSON.stringify({ id: '1', type: 'invoke', channel: 'count', notAfter: 1e15 })}`;
  await app.inPage(
    `events.emit('${order}', { sender: {} }, []);
    for (const kind of ['assigned', 'uses', 'working', 'reply']) events.send('electron-dev-harness:', { kind, names: 1, path: {} });
    events.send('electron-dev-harness:')`,
    id,
  );
  expect((await app.post(`/ipc/invoke/echo?window=${id}`)).data).toEqual([]);
  expect([(await app.get(`/bridge?window=${id}`)).data.length, await app.inMain('plain.count')]).toEqual([2, 0]);
});
