// What an app can observe is the same with the harness as without it.
import { expect, it } from 'vitest';
import { plainMain, runApp } from '../support/run.js';
import { uiOf } from '../support/ui.js';

async function observed(files, bare) {
  const app = await runApp({ files, bare, waitFor: 'nothing' });
  return JSON.parse((await app.printed(/OBSERVED (.*)/))[1]);
}

const VARIED = {
  'own.cjs': `const { ipcRenderer } = require('electron');
    const double = (x) => x * 2;
    window.api = { invoke: (...args) => ipcRenderer.invoke(...args), double, isOwn: (other) => other === double,
      listened: () => ipcRenderer.eventNames().filter((name) => typeof name === 'string') };`,
  'varied.html': `<input type=password value=hunter2><script>
    var runs = 0;
    console.log({ get field() { return ++runs; }, toJSON() { return ++runs; } });
    Promise.reject({ get message() { return ++runs; } });</script>`,
  ...plainMain(`
    const { inspect } = require('node:util');
    const runs = Object.create(null);
    const counted = (name, value) => () => ((runs[name] = (runs[name] ?? 0) + 1), value);
    const withGetter = (object, key, name, value) => Object.defineProperty(object, key, { get: counted(name, value), enumerable: true });
    ipcMain.handle('item', () => withGetter([0], 0, 'item', 1));
    ipcMain.handle('ok', () => withGetter({}, 'ok', 'ok', false));
    ipcMain.handle('declines', () => withGetter({ ok: false }, 'detail', 'detail', 'No.'));
    ipcMain.handle('date', () => Object.assign(new Date(0), { toJSON: counted('date') }));
    ipcMain.handle('tag', () => new (class { get [Symbol.toStringTag]() { return counted('tag', 'T')(); } })());
    ipcMain.handle('throws', () => { throw { toJSON: counted('thrown toJSON'), toString: counted('thrown', 'No.') }; });
    console.log('%s', { toString: counted('toString', '') });
    console.log('%d', { valueOf: counted('valueOf', 1) });
    console.log('%j', { deep: { toJSON: counted('toJSON', 1) } }, withGetter({}, 'field', 'logged field'));
    console.log('%j', withGetter({}, 'field', 'JSON field', 1));
    console.log({ deep: { [inspect.custom]: counted('inspect', 'x') } }, withGetter([0], 0, 'logged item'));
    console.error(withGetter(new Error(), 'message', 'message', 'No.'));
    console.log(new Proxy({}, { ownKeys: counted('trap', []) }));

    await app.whenReady();
    const options = { preload: __dirname + '/own.cjs', contextIsolation: false, sandbox: false };
    const { webContents: page } = new BrowserWindow({ webPreferences: options });
    const messages = [];
    page.on('console-message', ({ message }) => message.includes('Security Warning') || messages.push(message));
    page.on('ipc-message', (_event, channel) => messages.push(channel));
    await page.loadFile('varied.html');
    page.send('pushed', withGetter([0], 0, 'pushed item', 1));
    const inPage = await page.executeJavaScript(\`(async () => ({
      results: await Promise.all(['item', 'ok', 'declines', 'date', 'tag', 'throws'].map((channel) => api.invoke(channel).catch(String))),
      keepsIdentity: api.isOwn(api.double), source: String(api.double), listened: api.listened(), globals: Object.keys(window), runs,
    }))()\`);

    require('electron').protocol.handle('app', () => new Response('<p>No script here', { headers: { 'content-type': 'text/html', 'content-security-policy': "sandbox; default-src 'none'" } }));
    const { webContents: sandboxed } = new BrowserWindow();
    sandboxed.on('console-message', ({ message }) => messages.push(message));
    await sandboxed.loadURL('app://x/');
    await sandboxed.loadURL('app://y/');
    await sandboxed.loadURL('about:blank');
    console.log('OBSERVED', JSON.stringify({ runs, inPage, messages, pages: webContents.getAllWebContents().length, isAttached: page.debugger.isAttached() }));`),
};

it('a varied app sees the same with and without the harness', async () => {
  const [watched, alone] = await Promise.all([observed(VARIED, false), observed(VARIED, true)]);
  expect(alone.runs).toMatchObject({ item: 1, toString: 1, inspect: 1 });
  expect(watched).toEqual(alone);
});

const hanging = (before, after) =>
  plainMain(`
    const page = webContents.fromId(await openWindow());
    page.executeJavaScript('${before}; setTimeout(() => { console.log("stuck"); for (;;); }, 300)');
    await new Promise((resolve) => page.on('console-message', ({ message }) => message === 'stuck' && resolve()));
    ${after}`);

it.each(['onbeforeunload = () => {}', '0'])('the app can leave its own hung page: %s', async (before) => {
  const files = hanging(before, `await page.loadURL('data:text/html,Sorry'); console.log('has left');`);
  const app = await runApp({ files, waitFor: 'server' });
  await app.printed(/has left/);
  expect(await app.inPage('document.body.innerText')).toBe('Sorry');
});

it('the app hears that its page is unresponsive', async () => {
  const files = hanging(
    '0',
    `page.on('unresponsive', () => console.log('is unresponsive'));
    for (const type of ['mouseDown', 'mouseUp']) page.sendInputEvent({ type, x: 5, y: 5, button: 'left' });`,
  );
  const app = await runApp({ files, waitFor: 'server' });
  await app.printed(/is unresponsive/);
  expect((await app.post('/control/reload?timeout=20000&force=true')).ok).toBe(true);
});

it('a sandboxed page gains no errors in its log', async () => {
  const app = await runApp({
    files: plainMain(`
      await app.whenReady();
      require('electron').protocol.handle('app', () => new Response('<p>Text', { headers: { 'content-type': 'text/html', 'content-security-policy': 'sandbox' } }));
      await new BrowserWindow().loadURL('app://x/');`),
    waitFor: 'server',
  });
  await expect.poll(async () => (await app.post('/test/execute', { js: '1' })).reason).toBe('no-bridge');
  await app.post('/control/reload?timeout=1000');
  expect(await app.logs('level=error')).toEqual([]);
});

it('a page that has replaced built-ins is called all the same, or the reply names the cause', async () => {
  const app = await runApp({
    files: {
      'bridge.cjs':
        "require('electron').contextBridge.exposeInMainWorld('api', { invoke: require('electron').ipcRenderer.invoke })",
      ...plainMain(`await openWindow({ webPreferences: { preload: 'bridge.cjs' } })`),
    },
  });
  const { show } = uiOf(app);
  await show(
    '<script>JSON.stringify = JSON.parse = Object.keys = Array.isArray = Reflect.get = Date.now = null</script>',
  );
  expect([(await app.invoke('echo', { a: [1] })).data, await app.inPage('({ a: 1 })')]).toEqual([
    [{ a: [1] }],
    { a: 1 },
  ]);
  expect(await app.logs('level=error')).toEqual([]);
  await app.inPage('Array.prototype.forEach = null');
  expect((await app.invoke('echo')).reason).toBe('page-broken');
});
