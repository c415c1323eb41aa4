import { describe, expect, it } from 'vitest';
import { NODE_WINDOW, plainMain, runApp, sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const RETURNED = {
  a: "({ ok: false, error: 'disk full' })",
  b: "({ success: false, error: 'disk full' })",
  c: "new Error('disk full')",
  d: "({ ok: false, code: 'ENOENT', detail: 'x' })",
  e: '({ ok: true, data: 5 })',
  f: '5',
};
const FAILING = ['a', 'b', 'c', 'd'];

const app = sharedRun({
  files: plainMain(`
    ${Object.entries(RETURNED)
      .map(([channel, value]) => `ipcMain.handle('${channel}', () => ${value});`)
      .join('')}
    ipcMain.handle('save', () => {
      throw Object.assign(new Error('over quota'), { code: 'E_Q', limit: 5, details: { used: 9, apiKey: 'LEAK' } });
    });
    ipcMain.handle('rejects-aside', async () => { Promise.reject(new Error('Aside.')); await new Promise(setImmediate); });
    for (const later of ['setTimeout', 'setImmediate', 'process.nextTick'])
      ipcMain.handle(later, () => new Promise((resolve) => eval(later)(() => { setTimeout(resolve, 20); throw new Error('Late.'); })));
    await openWindow();`),
});
const { show, act, inWindow } = uiOf(app);

it('a reply, a batch, the stats, the trace and observedArgs agree on which handlers have failed', async () => {
  const channels = Object.keys(RETURNED);
  const failedIn = (replies) => channels.filter((_channel, index) => replies[index].meta?.handlerFailed);
  const replies = await Promise.all(channels.map((channel) => app.invoke(channel, 1)));
  expect(failedIn(replies)).toEqual(FAILING);
  expect(replies[1]).toMatchObject({ ok: true, data: { success: false, error: 'disk full' } });

  const batch = await app.post('/ipc/batch', { calls: channels.map((channel) => ({ channel })) });
  expect([failedIn(batch.data), batch.meta.failed]).toEqual([FAILING, 4]);
  const { entries } = (await app.get('/ipc/trace?errors=true')).data;
  expect([...new Set(entries.map(({ channel }) => channel))].sort()).toEqual(FAILING);
  expect((await app.get('/ipc/trace?limit=100')).data.entries.filter((entry) => entry.handlerFailed)).toEqual(entries);
  for (const channel of channels) {
    const { stats, observedArgs } = (await app.get(`/ipc/channels/${channel}`)).data;
    expect([stats.errors, Boolean(observedArgs)], channel).toEqual(FAILING.includes(channel) ? [2, false] : [0, true]);
  }
});

it('an error keeps its own fields, with their secrets masked', async () => {
  const fields = { code: 'E_Q', limit: 5, details: { used: 9, apiKey: '[redacted]' } };
  const made = "Object.assign(new Error('x'), { code: 'E_Q', limit: 5, details: { used: 9, apiKey: 'LEAK' } })";
  expect((await app.invoke('save')).meta.error).toMatchObject({ message: 'over quota', ...fields });
  for (const process of ['main', 'renderer']) {
    const run = (js) => app.post(`/test/execute?process=${process}`, { js });
    expect((await run(`throw ${made}`)).meta.error).toMatchObject(fields);
    expect((await run(`[${made}]`)).data).toMatchObject([{ $js: 'Error', ...fields }]);
  }
});

describe('meta.errors', () => {
  it.each([
    ['throws', "throw new Error('Boom.')"],
    ['rejects', "Promise.reject(new Error('Boom.'))"],
    ['throws after a call', "electronAPI.echo().then(() => { throw new Error('Boom.'); })"],
  ])('has the error of a click whose listener %s', async (_name, code) => {
    await show('<button id=bad>Bad</button><button id=good>Good</button><script src=page.js></script>', {
      'page.js': `\nbad.onclick = () => { ${code} };`,
    });
    expect((await act('click', { selector: '#bad' })).meta.errors).toEqual([
      { message: 'Boom.', source: 'renderer', at: expect.stringMatching(/page\.js:2$/) },
    ]);
    expect((await act('click', { selector: '#good' })).meta.errors).toBeUndefined();
  });

  it('has that of a listener in a frame', async () => {
    await show(`<iframe srcdoc="<button onclick='missing()'>Go</button>"></iframe>`);
    expect((await act('click', { name: 'Go' })).meta.errors).toMatchObject([{ message: 'missing is not defined' }]);
  });

  it("has that of main's listener to a click's message", async () => {
    const window = await app.open('openWindow', { webPreferences: { nodeIntegration: true, contextIsolation: false } });
    await app.inPage(
      `document.body.innerHTML = '<button>Go</button>'; void (onclick = () => require('electron').ipcRenderer.send('note-throws'))`,
      window,
    );
    expect((await act('click', { name: 'Go' }, { window })).meta.errors).toEqual([
      { message: 'No room for notes.', source: 'main', at: expect.stringMatching(/handlers\.cjs:\d+$/) },
    ]);
  });

  it.each([
    ['rejects-aside', 'Aside.'],
    ['setTimeout', 'Late.'],
    ['setImmediate', 'Late.'],
    ['process.nextTick', 'Late.'],
  ])("has that of a handler's %s", async (channel, message) => {
    expect((await app.invoke(channel)).meta.errors).toMatchObject([{ message, source: 'main' }]);
  });

  it("leaves out what the page's own timer throws meanwhile", async () => {
    await show('<button>Go</button><script>setInterval(() => { throw new Error("Own."); }, 1)</script>');
    for (let click = 0; click < 10; click++) expect((await act('click', { name: 'Go' })).meta.errors).toBeUndefined();
    await show('');
  });
});

it.each([
  ['reloading', 'void contents.reload()'],
  ['leaving', "await contents.loadURL('data:text/html,elsewhere')"],
])('what a page logs as it is %s is kept, once', async (word, code) => {
  await show(`<script>
    addEventListener('pagehide', () => console.error('${word}: pagehide'));
    addEventListener('beforeunload', () => console.error('${word}: beforeunload'));</script>`);
  await inWindow(code);
  await expect.poll(() => app.logs(`search=${word}:+pagehide`)).not.toEqual([]);
  await app.ready();
  expect((await app.logs(`search=${word}:`)).map(({ msg }) => msg)).toEqual([
    `${word}: beforeunload`,
    `${word}: pagehide`,
  ]);
});

it('a hidden splash makes way for the window that has replaced it', async () => {
  const own = await runApp({
    files: plainMain(`
      await app.whenReady();
      const splash = new BrowserWindow(${NODE_WINDOW});
      await splash.loadURL('data:text/html,<title>splash</title>');
      await new BrowserWindow(${NODE_WINDOW}).loadURL('data:text/html,<title>main</title>');
      splash.hide();
      console.log('handed over');`),
  });
  await own.printed(/handed over/);
  await expect.poll(() => own.inPage('document.title')).toBe('main');
});

it("does not put a page's own rejections down to the requests that it gets meanwhile", async () => {
  await show(`<button>Go</button><script>
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      for (const end = performance.now() + 2; performance.now() < end; );
      Promise.reject(new Error('Offline'));
      port2.postMessage(0);
    };
    port2.postMessage(0);
    onunhandledrejection = (event) => event.preventDefault();</script>`);
  const errors = [];
  for (let round = 0; round < 10; round++) {
    const replies = [
      await app.post('/test/execute', { js: '1' }),
      await app.post('/ipc/invoke/echo?via=ipcRenderer'),
      await act('click', { selector: 'button' }),
      await app.post('/test/execute?effects', { js: `void Promise.reject(new Error('Mine'))` }),
    ];
    errors.push(replies.map(({ meta }) => meta.errors?.map(({ message }) => message)));
  }
  await show('');
  expect(errors).toEqual(Array(10).fill([undefined, undefined, undefined, ['Mine']]));
});
