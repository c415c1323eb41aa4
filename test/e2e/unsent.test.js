// Calls whose arguments cannot be cloned.
import { expect, it } from 'vitest';
import { NODE_WINDOW, plainMain, runApp, sharedRun } from '../support/run.js';

const FILES = {
  'bridge.cjs': `const { contextBridge, ipcRenderer } = require('electron');
    const api = {
      invoke: (...args) => ipcRenderer.invoke(...args),
      send: (...args) => ipcRenderer.send(...args),
      read: (path) => ipcRenderer.invoke('files:read', path),
      other: (value) => void ipcRenderer.send(String('note'), value),
    };
    if (process.contextIsolated) contextBridge.exposeInMainWorld('app', api);
    else window.app = api;`,
  'page.html': '<script src="page.js"></script>',
  'page.js': `var errors = [], state = new Proxy({}, {}), note = { password: 'LEAK', save() {} };
    var invokes = () => app.invoke('echo', note).catch((error) => error.message);
    var sends = () => { app.send('note', note); };
    var logsProxy = async () => { try { await app.invoke('count', state); } catch (error) { console.error('Failed', error); } };
    var throwsProxy = () => { app.read(state); };
    var hidesChannel = () => { app.other(state); };
    var ignores = () => { app.invoke('sender', note); };
    onerror = (message, file, line, _column, error) => void errors.push([message, file.split('/').pop(), line, /page.js/.test(error?.stack)]);
    onunhandledrejection = ({ reason }) => void errors.push([reason.message, /page.js/.test(reason.stack)]);`,
};
const opening = (preferences) =>
  `openWindow({ page: 'page.html', webPreferences: { preload: 'bridge.cjs', ...${preferences} } })`;

const app = sharedRun({ files: { ...FILES, ...plainMain(`await ${opening('{}')}`) } });

// Electron's newer source does not say which file a page's preload is.
const knowsPreload = !process.env.ELECTRON_SHIM;

const findings = async () => (await app.get('/ipc/doctor')).data.findings;
const found = async (channel) =>
  (await findings()).filter((finding) => finding.channel === channel).map(({ detail }) => detail);
const statsOf = async (channel) => (await app.get('/ipc/stats')).handlers[channel];

it('an invoke that ipcRenderer refuses is in the trace, the stats and the doctor', async () => {
  expect(await app.inPage('await invokes()')).toBe('An object could not be cloned.');
  await expect
    .poll(() => found('echo'))
    .toEqual([expect.stringMatching(knowsPreload ? /"echo" once .*bridge.cjs:3\./ : /"echo" once/)]);
  const { data, raw } = await app.get('/ipc/trace?errors');
  expect(data.entries).toMatchObject([{ type: 'invoke', unsent: true, args: [{ save: { $js: 'Function' } }] }]);
  expect(raw).not.toContain('LEAK');
  expect(await statsOf('echo')).toMatchObject({
    calls: 1,
    errors: 1,
    maxMs: null,
    lastError: expect.stringContaining('cloned'),
  });

  await app.inPage('await invokes()');
  await expect.poll(() => found('echo')).toEqual([expect.stringMatching(/2 times .*page.js:2\./)]);
});

it('a Proxy that the bridge refuses is found by its error, and each failure counts once', async () => {
  await app.inPage('for (const each of [sends, logsProxy, throwsProxy, hidesChannel]) setTimeout(each)');
  await expect.poll(() => found('(unknown)')).toContainEqual(expect.stringMatching(/called other once .*page.js:6\./));
  for (const [channel, line] of Object.entries({ note: 3, count: 4, ...(knowsPreload && { 'files:read': 5 }) })) {
    expect(await found(channel)).toEqual([expect.stringContaining(`page.js:${line}.`)]);
    expect(await statsOf(channel)).toMatchObject({ calls: 1, errors: 1 });
  }
});

it('the findings end with their document', async () => {
  await app.post('/control/reload');
  expect([await findings(), (await statsOf('echo')).errors]).toEqual([[], 2]);
});

it("without isolation the first failure has the page's line", async () => {
  const window = await app.open('openWindow', {
    page: 'page.html',
    webPreferences: { preload: '', nodeIntegration: true, contextIsolation: false },
  });
  await app.inPage(`var app = require('electron').ipcRenderer; await logsProxy(); setTimeout(sends)`, window);
  await expect.poll(() => found('note')).toEqual([expect.stringContaining('page.js:3.')]);
  expect(await found('count')).toEqual([expect.stringMatching(/once .*page.js:4\./)]);
});

it('the page gets the same errors as with no harness', async () => {
  const files = {
    ...FILES,
    ...plainMain(`
      const seen = [];
      for (const preferences of [{}, { contextIsolation: false, sandbox: true }, (${NODE_WINDOW}).webPreferences]) {
        seen.push(await webContents.fromId(await ${opening('preferences')}).executeJavaScript(\`(async () => {
          for (const each of [sends, throwsProxy, ignores]) { setTimeout(each); await new Promise((resolve) => setTimeout(resolve, 50)); }
          return errors;
        })()\`));
      }
      console.log('SEEN', JSON.stringify(seen));`),
  };
  const seenBy = async (bare) =>
    JSON.parse((await (await runApp({ files, bare, waitFor: 'nothing' })).printed(/SEEN (.*)/))[1]);
  const [watched, alone] = await Promise.all([seenBy(false), seenBy(true)]);
  expect(alone.flat().length).toBeGreaterThan(5);
  expect(watched).toEqual(alone);
});
