import { describe, expect, it } from 'vitest';
import { BLOCKING_PRELOAD, blockPage } from '../support/blockedPage.js';
import { launch, sharedAppWindows } from '../support/launch.js';

const UNSAVED = `globalThis.work = 'unsaved'; onbeforeunload = () => false;`;

const newWindow = sharedAppWindows();

/** Resolves once the page is inside the loop. */
async function hang(app, schedule = 'setTimeout') {
  await app.inPage(`${schedule}(() => { api.send('note', 'looping'); for (;;); }, 20)`);
  await expect.poll(() => app.inMain('lab.notes.flat()')).toContain('looping');
}

async function expectFreshPage(app) {
  expect(await app.inPage('typeof work')).toBe('undefined');
  expect((await app.invoke('echo', 1)).data).toEqual([1]);
  await app.inPage(`console.log('still heard')`);
  await expect.poll(() => app.logs('search=still+heard')).toHaveLength(1);
}

describe('reload', () => {
  it('answers once the new page takes calls, also for several callers at once', async () => {
    const app = await newWindow();
    for (let round = 0; round < 5; round++) {
      await app.inPage('globalThis.work = 1');
      const replies = await Promise.all([app.post('/control/reload'), app.post('/control/reload/')]);
      expect(replies.map(({ data }) => data.status)).toEqual(['ready', 'ready']);
      expect(await app.inPage('typeof work')).toBe('undefined');
    }
    await expectFreshPage(app);
  });

  it('keeps unsaved work unless forced', async () => {
    const app = await newWindow();
    await app.inPage(UNSAVED);
    const reply = await app.post('/control/reload');
    expect(reply).toMatchObject({
      code: 'CONFLICT',
      mayHaveRun: false,
      recovery: expect.stringContaining('force=true'),
    });
    expect(await app.inPage('work')).toBe('unsaved');
    expect((await app.post('/control/reload?force=true')).ok).toBe(true);
    await expectFreshPage(app);
  });

  it('keeps unsaved work in a frame from another origin', async () => {
    const app = await launch({
      files: { 'index.html': '<iframe src="data:text/html,<script>onbeforeunload = () => false</script>"></iframe>' },
    });
    await expect.poll(() => app.inPage('document.readyState')).toBe('complete');
    expect((await app.post('/control/reload')).reason).toBe('unsaved-work');
  });

  it('goes ahead when the app itself overrules the veto', async () => {
    const app = await newWindow();
    await app.inPage(UNSAVED);
    await app.inMain(`void lab.window.webContents.on('will-prevent-unload', (event) => event.preventDefault())`);
    expect((await app.post('/control/reload')).ok).toBe(true);
  });

  it('does not take a pause of the main process for a hung page', async () => {
    const app = await newWindow();
    await app.inPage(UNSAVED);
    await app.inMain(
      `void lab.window.webContents.on('will-prevent-unload', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500))`,
    );
    expect((await app.post('/control/reload')).reason).toBe('unsaved-work');
    expect(await app.inPage('work')).toBe('unsaved');
  });

  it('revives a crashed page', async () => {
    const app = await launch();
    await app.inMain(`process.kill(lab.window.webContents.getOSProcessId(), 'SIGKILL')`);
    await expect.poll(() => app.invoke('count')).toMatchObject({ reason: 'renderer-gone', mayHaveRun: false });
    expect(await app.logs('level=error')).toMatchObject([{ kind: 'crash', source: 'renderer' }]);
    expect((await app.get('/ipc/channels')).ok).toBe(true);
    expect((await app.get('/dev/state-full')).errors).toEqual({
      renderer: expect.objectContaining({ reason: 'renderer-gone' }),
    });
    expect((await app.post('/control/reload')).ok).toBe(true);
    await expectFreshPage(app);
  });

  it('frees a hung page without killing it', async () => {
    const app = await launch();
    await hang(app);
    expect((await app.post('/control/reload')).data.rescue).toBe('stopped-script');
    await expectFreshPage(app);
    expect(await app.logs('search=crash')).toEqual([]);
  });

  it.each(['setTimeout', 'setInterval'])('lets a page that hangs in %s keep its unsaved work', async (schedule) => {
    const app = await launch();
    await app.inPage(UNSAVED);
    await hang(app, schedule);
    expect(await app.post('/control/reload')).toMatchObject({
      reason: 'unsaved-work',
      mayHaveRun: true,
      detail: expect.stringContaining('told to stop'),
    });
    expect(await app.logs('search=crash')).toEqual([]);
    if (schedule === 'setTimeout') expect(await app.inPage('work')).toBe('unsaved');
  });

  it.each([
    ['in an interval', (app) => hang(app, 'setInterval')],
    ['in beforeunload', (app) => app.inPage('onbeforeunload = () => { for (;;); }')],
    ['in pagehide', (app) => app.inPage('onpagehide = () => { for (;;); }')],
  ])('gets past a loop %s', async (_name, arrange) => {
    const app = await launch();
    await app.inPage('globalThis.work = 1');
    await arrange(app);
    expect(await app.post('/control/reload?timeout=30000')).toMatchObject({ ok: true });
    await expectFreshPage(app);
  });

  it('kills a renderer that no stop can free', async () => {
    const app = await launch({ files: BLOCKING_PRELOAD });
    await blockPage(app);
    expect((await app.post('/control/reload?timeout=30000')).data.rescue).toBe('killed-renderer');
    await expectFreshPage(app);
  });

  it('does not kill a stuck page that could have vetoed, and does not reload it later', async () => {
    const app = await launch({ files: BLOCKING_PRELOAD });
    await app.inPage(`globalThis.work = 'unsaved'; onbeforeunload = () => {}`);
    await blockPage(app);
    expect(await app.post('/control/reload?timeout=30000')).toMatchObject({
      reason: 'unsaved-work',
      detail: expect.stringContaining('stuck'),
    });
    await app.inMain('lab.release()');
    for (let round = 0; round < 20; round++) expect(await app.inPage('work')).toBe('unsaved');
    expect((await app.post('/control/reload')).ok).toBe(true);
  });

  it('leaves a page that waits for a person alone, unless forced', async () => {
    const app = await launch();
    await app.inPage(`globalThis.work = 'unsaved'; setTimeout(() => confirm('Save?'))`);
    await expect.poll(async () => (await app.get('/dev/windows')).data[0].status).toBe('busy');
    expect(await app.post('/control/reload')).toMatchObject({
      reason: 'unsaved-work',
      mayHaveRun: false,
      detail: expect.stringContaining('confirm()'),
    });
    expect((await app.post('/control/reload?timeout=30000&force=true')).ok).toBe(true);
    await expectFreshPage(app);
  });

  it('spares the pages that share a process with a hung one, unless forced', async () => {
    const app = await launch();
    await app.inPage(`open('index.html'); 0`);
    await expect
      .poll(async () => (await app.get('/dev/windows')).data.map(({ status }) => status))
      .toEqual(['ready', 'ready']);
    await hang(app);
    expect(await app.post('/control/reload')).toMatchObject({
      code: 'CONFLICT',
      reason: 'shared-process',
      mayHaveRun: false,
    });
    expect(await app.logs('search=crash')).toEqual([]);
    expect((await app.post('/control/reload', { force: true })).ok).toBe(true);
    await expectFreshPage(app);
  });
});

it.each([
  [
    'reload',
    'a webview',
    `await lab.openWindow({ webPreferences: { webviewTag: true }, url: 'data:text/html,<webview src="data:text/html,guest"></webview>' }); lab.window.destroy()`,
  ],
  [
    'quit',
    'a view',
    `const view = new (require('electron').WebContentsView)(); lab.window.contentView.addChildView(view); await view.webContents.loadURL('data:text/html,view')`,
  ],
])('%s keeps the unsaved work of %s, which Electron does not ask', async (action, _name, js) => {
  const app = await launch();
  await app.inMain(js);
  const embedded = async () =>
    (await app.get('/dev/windows')).data.find(({ type, url }) => type !== 'window' && url.startsWith('data:'));
  await expect.poll(embedded).toBeDefined();
  const { id } = await embedded();
  for (const listener of [`() => 'wait'`, `(event) => event.preventDefault()`]) {
    await app.inPage(`onbeforeunload = ${listener}`, id);
    expect(await app.post(`/control/${action}`)).toMatchObject({
      reason: 'unsaved-work',
      detail: expect.stringContaining(`window ${id}`),
    });
  }
  await app.inPage('onbeforeunload = () => {}', id);
  expect((await app.post(`/control/${action}`)).ok).toBe(true);
});

describe('quit', () => {
  it('answers, and the app exits with calls still waiting', async () => {
    const app = await launch();
    const waiting = app.post('/ipc/invoke/never?timeout=50000');
    await expect.poll(() => app.inMain('lab.gates.length')).toBe(1);
    expect(await app.post('/control/quit')).toEqual({ ok: true, data: { quit: true } });
    expect((await waiting).ok).toBe(false);
    expect(await app.exited).toEqual([0, null]);
  });

  it('keeps unsaved work unless forced', async () => {
    const app = await launch();
    await app.inPage(UNSAVED);
    expect(await app.post('/control/quit')).toMatchObject({ code: 'CONFLICT', reason: 'unsaved-work' });
    expect(await app.inPage('work')).toBe('unsaved');
    expect((await app.post('/control/quit?force')).ok).toBe(true);
    await app.exited;
  });

  it('is named as the reason that there is no window, while the app cleans up', async () => {
    const app = await launch();
    await app.inMain(`void require('electron').app.on('will-quit', (event) => event.preventDefault()).quit()`);
    await expect.poll(async () => (await app.invoke('echo')).detail).toContain('closed its windows to quit');
  });

  it('says so when the app holds the quit back', async () => {
    const app = await launch();
    await app.inMain(`void require('electron').app.on('before-quit', (event) => event.preventDefault())`);
    expect((await app.post('/control/quit?timeout=300')).reason).toBe('still-running');
  });

  it.each([
    ['that is hung', hang],
    ['that hangs in beforeunload', (app) => app.inPage('onbeforeunload = () => { for (;;); }')],
    ['that hangs in pagehide', (app) => app.inPage('onpagehide = () => { for (;;); }')],
  ])('is not held up by a page %s', async (_name, arrange) => {
    const app = await launch();
    await arrange(app);
    expect(await app.post('/control/quit')).toMatchObject({ ok: true });
    await app.exited;
  });
});

describe('the window', () => {
  it('is resized, and the page has seen it', async () => {
    const app = await newWindow();
    expect((await app.post('/control/resize', { width: 640, height: 480 })).data.bounds).toMatchObject({
      width: 640,
      height: 480,
    });
    expect(await app.inPage('[outerWidth, outerHeight]')).toEqual([640, 480]);
    expect((await app.post('/control/resize?width=700')).data.bounds).toMatchObject({ width: 700, height: 480 });
    expect((await app.post('/control/resize')).status).toBe(400);
  });

  it('waits for a page that is slow to learn of its size, but not for one that hangs', async () => {
    const app = await launch();
    await app.inPage(`{
      const real = Object.getOwnPropertyDescriptors(window);
      Object.assign(window, { outerWidth, outerHeight });
      const learn = () => Object.defineProperties(window, { outerWidth: real.outerWidth, outerHeight: real.outerHeight });
      addEventListener('resize', () => setTimeout(learn, 1500));
    }`);
    await app.post('/control/resize', { width: 640, height: 480 });
    expect(await app.inPage('[outerWidth, outerHeight]')).toEqual([640, 480]);
    await hang(app);
    expect((await app.post('/control/resize?width=700&timeout=600000')).data.bounds.width).toBe(700);
  });

  it('stays hidden through calls, and is shown by focus', async () => {
    const app = await newWindow();
    await app.inMain('lab.window.hide()');
    await app.invoke('count');
    await app.post('/control/reload');
    expect(await app.inMain('lab.window.isVisible()')).toBe(false);
    expect((await app.post('/control/focus')).data.visible).toBe(true);
    await expect.poll(() => app.inMain('lab.window.isFocused()')).toBe(true);
  });
});
