import { expect, it } from 'vitest';
import { launch, sharedAppWindows, withMain } from '../support/launch.js';
import { plainMain, runApp } from '../support/run.js';
import { EARLIER_LOAD, uiOf } from '../support/ui.js';

const newWindow = sharedAppWindows();

it('adds no page, and swaps no global class or logging method', async () => {
  const files = withMain(`
    const snapshot = () => [Promise, Error, Request, Response, fetch, setTimeout, console.log, console.error];
    const before = snapshot();
    await startTestingServer({ channels });
    lab.unchanged = () => snapshot().every((value, index) => value === before[index]);
    await openWindow();`);
  const app = await launch({ files });
  await app.inPage('1');
  expect(await app.inMain(`[lab.unchanged(), require('electron').webContents.getAllWebContents().length]`)).toEqual([
    true,
    1,
  ]);
  expect(await app.inMain(`process.listenerCount('unhandledRejection')`)).toBe(0);
});

it("leaves the app its own debugger, with none of the harness's events", async () => {
  const app = await newWindow();
  await app.inPage(`console.log('first')`);
  const own = (js) => app.inMain(`const own = lab.window.webContents.debugger; ${js}`);
  await own(
    `lab.seen = []; void own.on('message', (_event, method) => lab.seen.push(method)).on('detach', () => lab.seen.push('detach'))`,
  );

  for (let round = 0; round < 2; round++) {
    expect(await own('own.isAttached()')).toBe(false);
    await expect(own(`own.sendCommand('Page.enable')`)).rejects.toThrow('No target available');
    expect(await own(`own.attach('1.3'); own.isAttached()`)).toBe(true);
    await expect(own('own.attach()')).rejects.toThrow('already attached');
    expect(await own(`(await own.sendCommand('Runtime.evaluate', { expression: '6 * 7' })).result.value`)).toBe(42);
    await app.inPage(`console.log('during')`);
    await own('own.detach()');
    await app.inPage(`console.log('after')`);
  }
  expect(await app.inMain('lab.seen')).toEqual(['detach', 'detach']);
  await expect
    .poll(async () => (await app.logs('source=renderer')).map(({ msg }) => msg))
    .toEqual(['first', 'during', 'after', 'during', 'after']);
});

it('works beside a debugger that the app attached first', async () => {
  const files = withMain(`const window = await openWindow();
    lab.own = window.webContents.debugger;
    lab.own.attach();
    await startTestingServer({ channels });`);
  const app = await launch({ files });
  expect([await app.inPage('document.title'), await app.inMain('lab.own.isAttached()')]).toEqual(['Lab', true]);
});

it('answers a call that was sent while the page stood at a breakpoint, once the page goes on', async () => {
  const app = await newWindow();
  await app.inMain(`const own = (lab.own = lab.window.webContents.debugger);
    own.attach();
    await own.sendCommand('Debugger.enable');
    const next = (wanted) => new Promise((resolve) => own.on('message', (_event, name) => name === wanted && resolve()));
    void own.sendCommand('Runtime.evaluate', { expression: 'setTimeout(() => { debugger; })' });
    await next('Debugger.paused');
    void next('Debugger.scriptParsed').then(() => own.sendCommand('Debugger.resume'))`);
  expect(await app.invoke('echo', 'paused')).toMatchObject({ ok: true, data: ['paused'] });
});

it('does not pause at a debugger statement', async () => {
  const app = await newWindow();
  expect(await app.inPage('debugger; 1')).toBe(1);
  // With another debugger there, the harness would leave a pause standing.
  await uiOf(app).inWindow(
    `contents.debugger.attach(); ${EARLIER_LOAD}; await contents.loadURL('data:text/html,other')`,
    await app.inMain('lab.window.webContents.id'),
  );
  expect(await app.inPage('debugger; 2')).toBe(2);
});

it('does not crash a page that loads frames while the debugger is on', async () => {
  const frames = `<iframe srcdoc='<iframe srcdoc="a"></iframe>'></iframe>`.repeat(3);
  const app = await runApp({ files: { 'frames.html': frames } });
  const { inWindow } = uiOf(app);
  await app.inPage('1');
  await inWindow(`globalThis.gone = new Promise((resolve) => contents.once('render-process-gone', resolve)); 0`);
  const load = `${EARLIER_LOAD}; Promise.race([gone.then(() => 'crashed'), contents.loadFile('frames.html').then(() => 'loaded')])`;
  for (let round = 0; round < 15; round++) expect(await inWindow(load)).toBe('loaded');
});

it("leaves sendSync, message ports, removeListener and the app's uncaughtException listener as they were", async () => {
  const files = withMain(`await startTestingServer({ channels });
    const removed = () => lab.notes.push('removed');
    ipcMain.on('sync', removed).removeListener('sync', removed);
    ipcMain.on('sync', (event, value) => { event.returnValue = value * 2; });
    ipcMain.on('port', ({ ports: [port] }) => port.postMessage('by port'));
    process.on('uncaughtException', ({ message }) => lab.notes.push(message));
    await openWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false } });`);
  const app = await launch({ files });
  const results =
    await app.inPage(`const { ipcRenderer } = require('electron'), { port1, port2 } = new MessageChannel();
    ipcRenderer.postMessage('port', null, [port2]);
    [ipcRenderer.sendSync('sync', 21), await new Promise((resolve) => { port1.onmessage = ({ data }) => resolve(data); })]`);
  expect(results).toEqual([42, 'by port']);
  expect((await app.post('/ipc/send/note-throws', '"boom"')).detail).toBe('boom');
  expect(await app.inMain('lab.notes')).toEqual(['boom']);
});

it('prints no listener warning for a window with many views', async () => {
  const files = withMain(`await startTestingServer({ channels });
    const window = await openWindow();
    for (let count = 0; count < 15; count++) window.contentView.addChildView(new WebContentsView());`);
  const app = await launch({ files });
  await expect.poll(async () => (await app.get('/dev/windows')).data.length).toBe(16);
  expect(await app.logs('search=MaxListeners')).toEqual([]);
});

it.each([true, false])(
  "runs the app's preload once for each document, with sandbox %s, and keeps what it logs",
  async (sandbox) => {
    const app = await runApp({
      files: {
        ...plainMain(`await openWindow({ webPreferences: { sandbox: ${sandbox} } })`),
        'preload.cjs': `require('electron').ipcRenderer.sendSync('ran', location.protocol); console.log('from', { preload: 1 }); console.log('then');`,
        'handlers.cjs': `globalThis.ran = []; require('electron').ipcMain.on('ran', (event, where) => (event.returnValue = ran.push(where)));`,
      },
    });
    const logged = async () =>
      (await app.logs('source=renderer')).filter(({ level }) => level === 'info').map(({ msg }) => msg);
    await expect.poll(logged).toEqual(['from { preload: 1 }', 'then']);
    await app.open('openView', { webPreferences: { sandbox } });
    await app.inMain(`require('electron').webContents.fromId(1).forcefullyCrashRenderer()`);
    await expect.poll(() => app.logs('search=renderer+is+gone')).toHaveLength(1);
    await app.post('/control/reload?window=1');
    expect(await app.inMain('ran')).toEqual(['file:', 'file:', 'file:']);
    await expect.poll(logged).toHaveLength(6);
  },
);

it("leaves the app its ten listeners an event before Node's warning", async () => {
  const app = await runApp({
    files: plainMain(`
      const fill = (emitter, name) => { for (let count = 0; count < 8; count++) emitter.on(name, () => {}); };
      process.on('warning', (warning) => plain.notes.push(warning.message));
      fill(app, 'web-contents-created');
      const page = webContents.fromId(await openWindow());
      for (const name of ['destroyed', 'render-process-gone', 'did-start-navigation', 'did-navigate']) fill(page, name);
      setImmediate(console.log, 'filled');`),
  });
  await app.printed(/filled/);
  expect(await app.inMain('plain.notes')).toEqual([]);
});

it('does not crash the app by asking the debugger of a page that is gone, or going', async () => {
  const app = await launch();
  const failures = await app.inMain(`
    const page = globalThis[Symbol.for('electron-dev-harness.server')].core.pages.get(1);
    const ask = () => page.devtools.send('Runtime.getIsolateId').catch((error) => error.message);
    const going = new Promise((resolve) => page.devtools.once('closed', () => resolve(ask())));
    lab.window.destroy();
    [await going, await ask()]`);
  expect(failures).toEqual(['The page is gone.', 'The page is gone.']);
});
