import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { BLOCKING_PRELOAD, blockPage } from '../support/blockedPage.js';
import { freePort, launch, sharedAppWindows, withMain } from '../support/launch.js';
import { localServer } from '../support/network.js';

const LONG = 'timeout=50000';
const ADD_FRAME = `new Promise((done) => document.body.append(Object.assign(document.createElement('iframe'), { srcdoc: 'x', onload: () => done(1) })))`;

const newWindow = sharedAppWindows();

async function callInFlight(app) {
  const reply = app.post(`/ipc/invoke/never?${LONG}`);
  const script = app.post(`/test/execute?${LONG}`, { js: `api.invoke('never')` });
  await expect.poll(() => app.inMain('lab.gates.length')).toBe(2);
  return { replies: Promise.all([reply, script]) };
}

describe('a call in flight', () => {
  it.each([
    ['a reload', 'lab.window.reload()', 'navigated'],
    ['a navigation to another process', `void lab.window.loadURL('data:text/html,other')`, 'navigated'],
    ['a navigation that fails', `void lab.window.loadFile('missing.html').catch(() => {})`, 'navigated'],
    ['a closed window', 'lab.window.close()', 'no-window'],
    ['a destroyed window', 'lab.window.destroy()', 'no-window'],
    ['a crash', `process.kill(lab.window.webContents.getOSProcessId(), 'SIGKILL')`, 'renderer-gone'],
    ['a quit', `void setImmediate(() => require('electron').app.exit())`, /app-quit|no-window/, launch],
  ])('ends at %s', async (_name, js, reason, start = newWindow) => {
    const app = await start();
    const { replies } = await callInFlight(app);
    await app.inMain(js);
    const failure = {
      ok: false,
      reason: expect.stringMatching(reason),
      mayHaveRun: true,
      recovery: expect.any(String),
    };
    expect(await replies).toMatchObject([failure, failure]);
  });

  it("outlives a change of the hash, a frame's navigation and a vetoed reload", async () => {
    const app = await newWindow();
    const reply = app.post(`/ipc/invoke/never?${LONG}`);
    await expect.poll(() => app.inMain('lab.gates.length')).toBe(1);
    await app.inPage(`location.hash = 'a'; history.pushState({}, '', '#b'); onbeforeunload = () => false`);
    await app.inMain(`lab.window.webContents.executeJavaScript(${JSON.stringify(ADD_FRAME)})`);
    expect((await app.post('/control/reload')).reason).toBe('unsaved-work');
    await app.inMain(`lab.gates.forEach((open) => open('done'))`);
    expect((await reply).data).toBe('done');
  });

  it('blames a handler that never returns, and other calls go on', async () => {
    const app = await launch();
    const reply = await app.post('/ipc/invoke/never?timeout=1000');
    expect(reply).toMatchObject({ reason: 'timeout', mayHaveRun: true, meta: { window: 1 } });
    expect(reply.detail).toContain('The handler of "never" started');
    expect((await app.invoke('count')).data).toBe(1);
    expect((await app.get('/ipc/stats')).handlers.never).toMatchObject({ calls: 1, pending: 1, p50Ms: null });
  });

  it('says that the main process was blocked at its deadline', async () => {
    const app = await launch({
      files: {
        // The result must not get back before the deadline is noticed.
        'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
          contextBridge.exposeInMainWorld('api', { invoke: (name) => ipcRenderer.invoke(name).then(() => new Promise(() => {})) });`,
      },
    });
    await app.inMain(`void require('electron').ipcMain.handle('spin', () => {
      // Too short to be answered as main-blocked.
      for (const end = Date.now() + 600; Date.now() < end; );
    })`);
    const { reason, detail } = await app.post('/ipc/invoke/spin?timeout=300');
    expect([reason, detail]).toEqual(['timeout', expect.stringMatching(/has finished.*main process held it up/)]);
  });
});

describe('code runs once, though Chromium resends it when Electron reconnects the debugger', () => {
  it('when it adds a frame', async () => {
    const app = await newWindow();
    const reply = await app.post('/test/execute', { js: `await api.invoke('count'); await ${ADD_FRAME}` });
    // Electron 36.2 loses the result.
    expect(reply.data ?? reply.reason).toBeOneOf([1, 'interrupted']);
    expect((await app.invoke('count')).data).toBe(2);
  });

  it('when the page moves to another process', async () => {
    const app = await newWindow();
    const reply = app.post(`/test/execute?${LONG}`, { js: `await api.invoke('count'); await api.invoke('never')` });
    await expect.poll(() => app.inMain('lab.gates.length')).toBe(1);
    await app.inMain(`await lab.window.loadURL('data:text/html,other')`);
    expect((await reply).reason).toBe('navigated');
    await app.inPage('1');
    expect((await app.invoke('count')).data).toBe(2);
  });
});

describe('a call that timed out never runs later', () => {
  it('when the page was busy', async () => {
    const app = await launch({ files: BLOCKING_PRELOAD });
    await blockPage(app);
    const first = await app.post('/ipc/invoke/count?timeout=300');
    expect(first).toMatchObject({ reason: 'timeout', detail: expect.stringContaining('busy') });
    const notRun = { reason: 'timeout', mayHaveRun: false };
    expect(await app.post('/ipc/invoke/count?timeout=100')).toMatchObject(notRun);
    expect(await app.post('/test/execute?timeout=100', { js: `api.invoke('count')` })).toMatchObject(notRun);
    expect((await app.get('/health')).data).toMatchObject({ ready: false, notReady: { reason: 'timeout' } });

    await app.inMain('lab.release()');
    expect((await app.invoke('count')).data).toBe(1);
  });

  it('when the page was loading, or the caller hung up', async () => {
    const held = [];
    const server = await localServer((_request, response) => held.push(response));
    const app = await newWindow();
    await app.inMain(`void lab.window.loadURL('http://127.0.0.1:${server.port}')`);
    await expect.poll(() => held.length).toBe(1);

    const hangUp = new AbortController();
    const abandoned = app
      .post(`/ipc/invoke/count?${LONG}`, undefined, { signal: hangUp.signal })
      .catch(() => 'hung up');
    expect(await app.post('/ipc/invoke/count?timeout=300')).toMatchObject({
      reason: 'timeout',
      mayHaveRun: false,
      detail: expect.stringContaining('still loading'),
    });
    hangUp.abort();
    expect(await abandoned).toBe('hung up');
    await app.get('/dev/windows');

    const patient = app.invoke('count');
    // The image never arrives, and that must not hold calls back.
    held[0].setHeader('Content-Type', 'text/html').end('<img src="/never">');
    expect((await patient).data).toBe(1);
    expect(await app.inMain('lab.count')).toBe(1);
  });

  it("though a page's fake clock does not stop a call that is in time", async () => {
    const app = await newWindow();
    await app.inPage('Date.now = () => 4e12');
    expect((await app.invoke('count')).data).toBe(1);
  });
});

describe('a navigation that leaves the page in place does not hold calls back', () => {
  it('when its URL is invalid', async () => {
    const app = await newWindow();
    await app.inMain(`await lab.window.loadURL('not a URL').catch(() => {})`);
    expect([(await app.invoke('count')).data, (await app.get('/health')).data.ready]).toEqual([1, true]);
  });

  it('when it is aborted on a page that never finishes loading', async () => {
    const server = await localServer(({ url }, response) => {
      if (url === '/') response.setHeader('Content-Type', 'text/html').end('<iframe src="/never"></iframe>');
      if (url === '/empty') response.writeHead(204).end(() => server.emit('aborted'));
    });
    const app = await newWindow();
    await app.inMain(`void lab.window.loadURL('http://127.0.0.1:${server.port}').catch(() => {})`);
    await Promise.all([once(server, 'aborted'), app.inPage(`location.href = '/empty'`)]);
    expect((await app.invoke('count')).data).toBe(1);
  });
});

describe('a page that cannot take calls', () => {
  it('names a broken preload, and works after a fix and a reload', async () => {
    const app = await launch({ files: { 'preload.cjs': `throw new Error('typo in preload')` }, waitFor: 'server' });
    const failure = {
      code: 'NOT_INITIALIZED',
      reason: 'preload-error',
      detail: expect.stringContaining('typo in preload'),
    };
    expect(await app.invoke('count')).toMatchObject({ ...failure, mayHaveRun: false });
    expect(await app.post('/control/reload')).toMatchObject(failure);
    expect(await app.get('/health?wait=300')).toMatchObject({ ...failure, data: { ready: false } });
    expect(await app.logs('search=typo')).toContainEqual(expect.objectContaining({ kind: 'preload-error' }));

    await writeFiles(app.folder, {
      'preload.bundle.cjs': `const { contextBridge, ipcRenderer } = require('electron');
        contextBridge.exposeInMainWorld('api', { invoke: (channel) => ipcRenderer.invoke(channel) });`,
    });
    expect((await app.post('/control/reload')).ok).toBe(true);
    expect((await app.invoke('count')).data).toBe(1);
  });

  it('names a missing bridge to a caller who insists on it, while scripts still run', async () => {
    const app = await launch({ files: { 'preload.cjs': '' }, waitFor: 'server' });
    expect(await app.post('/ipc/invoke/count?via=bridge')).toMatchObject({
      reason: 'no-bridge',
      mayHaveRun: false,
      detail: expect.stringContaining('window.api'),
    });
    expect(await app.inPage('document.title')).toBe('Lab');
  });

  it('names a page that runs no scripts', async () => {
    const app = await newWindow();
    const id = await app.inMain('(await lab.openWindow({ webPreferences: { javascript: false } })).webContents.id');
    expect((await app.post(`/ipc/invoke/count?window=${id}&${LONG}`)).detail).toContain('runs no scripts');
  });

  it('names a dev server that is down, and reloads once it is up', async () => {
    const port = await freePort();
    const files = withMain(
      `await startTestingServer({ channels }); await openWindow({ url: 'http://127.0.0.1:${port}' });`,
    );
    const app = await launch({ files, waitFor: 'server' });
    await app.printed(/main failed/);
    expect(await app.post('/control/reload')).toMatchObject({
      reason: 'load-failed',
      detail: expect.stringContaining('REFUSED'),
    });
    expect((await app.get('/health')).data.notReady.reason).toBe('load-failed');

    await localServer((_request, response) => response.end('up'), { port });
    expect((await app.post('/control/reload')).ok).toBe(true);
    expect((await app.invoke('count')).data).toBe(1);
  });

  it('says when the last window is gone, and waits for a new one on request', async () => {
    const app = await launch();
    await app.inMain('lab.window.destroy()');
    await expect.poll(async () => (await app.get('/dev/windows')).data).toEqual([]);
    const reply = await app.post(`/ipc/invoke/count?${LONG}`);
    expect([reply.status, reply.reason, reply.mayHaveRun]).toEqual([503, 'no-window', false]);
    const { data, errors } = await app.get('/dev/state-full');
    expect([data.app.name, errors.renderer.reason]).toEqual(['lab', 'no-window']);

    const waiting = app.ready();
    await app.inMain('void lab.openWindow()');
    expect((await waiting).ready).toBe(true);
  });
});

describe('a hand-written bridge', () => {
  it('is said not to have run a call only if it refused outright', async () => {
    const app = await launch({
      files: {
        'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
          (async () => { for (;;) await ipcRenderer.invoke('count', 'from the UI'); })();
          contextBridge.exposeInMainWorld('api', {
            async invoke(channel) {
              if (channel === 'count') throw new Error('not allowed');
              if (channel === 'echo') return ipcRenderer.invoke('throw', 'under another name');
              await new Promise((resolve) => setTimeout(resolve));
              throw new Error('still queued');
            },
          });`,
      },
    });
    const replies = await Promise.all(['count', 'echo', 'inspect'].map((channel) => app.invoke(channel)));
    expect(replies.map(({ mayHaveRun }) => mayHaveRun)).toEqual([false, true, true]);
  });

  it("that rewrites the arguments gets no error of another call's", async () => {
    const app = await launch({
      files: {
        'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
          contextBridge.exposeInMainWorld('api', {
            invoke: (channel, js) => ipcRenderer.invoke(channel, 'someoneElse').catch(() => ipcRenderer.invoke(channel, js + ' ')),
          });`,
      },
    });
    expect(await app.invoke('evaluate', '1')).toEqual({
      ok: true,
      data: 1,
      meta: expect.not.objectContaining({ error: expect.anything() }),
    });
  });

  it('is used under its own name, and its silent refusal is reported', async () => {
    const app = await launch({
      files: {
        ...withMain(`await startTestingServer({ bridge: 'electron.ipc' }); await openWindow();`),
        'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
          contextBridge.exposeInMainWorld('electron', { ipc: {
            invoke: (channel, data) => { if (channel === 'echo') return ipcRenderer.invoke(channel, data); },
            send: (channel, data) => { if (channel === 'note') setTimeout(() => ipcRenderer.send(channel, { data })); },
          } });`,
      },
    });
    expect((await app.invoke('echo', 1)).data).toEqual([1]);
    expect((await app.post('/ipc/send/note', '2')).ok).toBe(true);
    expect(await app.inMain('lab.notes')).toEqual([[{ data: 2 }]]);
    expect((await app.invoke('count')).reason).toBe('bridge-refused');
    expect((await app.post('/ipc/send/both')).reason).toBe('bridge-refused');
  });
});
