import { chmod, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/shared/secrets/maskText.ts';
import { writeFiles } from '../support/appFolder.js';
import { forWholeFile } from '../support/launch.js';
import { runApp, scratchHome } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

const files = {
  'package.json': { name: 'plain', main: 'main.mjs' },
  'main.mjs': `
    import { app, clipboard, ipcMain, nativeImage, Notification, shell, Tray } from 'electron';
    import windows from './windows.cjs';
    const { openExternal } = shell;
    ipcMain.handle('run', async (_event, code) => eval('(async () => {' + code + '})()'));
    setInterval(() => clipboard.writeFindText('noise'), 5);
    app.on('web-contents-created', (_event, contents) =>
      contents.setWindowOpenHandler(({ url }) => (openExternal(url), { action: 'deny' })));
    windows.openWindow({ webPreferences: { sandbox: false, preload: 'desktop.cjs' } });`,
  'desktop.cjs': `
    const { clipboard, contextBridge, shell } = require('electron');
    contextBridge.exposeInMainWorld('desktop', { copy: clipboard.writeText, open: (url) => shell.openExternal(url) });`,
  'sandboxed.cjs': `
    require('electron').contextBridge.exposeInMainWorld('desktop', { tell: (title) => void new Notification(title) });`,
};

/** With no session bus, and stubs in place of the desktop's programs, nothing opens for real. */
async function startApp(onCleanUp, options) {
  const home = await scratchHome(onCleanUp);
  const stubs = { 'xdg-open': `echo "$1" >> "${home}/opened"`, gio: 'exit 1' };
  for (const [name, script] of Object.entries(stubs)) {
    await writeFiles(home, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    await chmod(join(home, 'bin', name), 0o755);
  }
  const PATH = join(home, 'bin') + delimiter + process.env.PATH;
  const env = { PATH, DBUS_SESSION_BUS_ADDRESS: 'disabled:', ELECTRON_TRASH: 'gio' };
  return runApp({ files, home, env, options }, onCleanUp);
}

function helpersFor(app) {
  const { show, act } = uiOf(app);
  const nativeOf = ({ effects, raw }) => (effects ? effects.native : expect.unreachable(raw));
  return {
    act,
    nativeOf,
    run: (code) => app.post('/ipc/invoke/run?effects=true', { args: [code] }),
    opened: () => readFile(join(app.home, 'opened'), 'utf8'),
    copied: () => app.inMain(`require('electron').clipboard.readText()`),
    /** Clicks a button that runs this code. */
    async click(code, { html = '', ...options } = {}) {
      await show(
        `${html}<button>Go</button><script>document.querySelector('button').onclick = async () => { ${code} }</script>`,
      );
      return nativeOf(await act('click', { name: 'Go' }, { effects: true, ...options }));
    },
  };
}

describe.runIf(process.platform === 'linux')('effects.native', () => {
  const app = forWholeFile((onCleanUp) => startApp(onCleanUp));
  const { act, click, copied, nativeOf, opened, run } = helpersFor(app);
  const inClipboard = (op, length) => ({ kind: 'clipboard', op, length, window: 1 });

  it('is absent where the call did nothing of the kind, whatever else the app does', async () => {
    const reply = await run(
      `clipboard.readText(); new Notification({ title: 'Never shown' }); await new Promise((done) => setTimeout(done, 30))`,
    );
    expect(nativeOf(reply)).toBeUndefined();
  });

  it('lists what main does, in order, and lets it happen', async () => {
    const reply = await run(`
      new (class extends Notification { get title() { throw new Error('A getter ran.'); } })({ title: 'Saved', body: 'As ${TOKEN}' }).show();
      await openExternal('https://example.invalid/?token=hush');
      clipboard.writeText('made-up password');
      clipboard.write({ text: 'abc' }, 'selection');
      new Tray(nativeImage.createEmpty()).displayBalloon({ title: 'Hi', content: '' });`);
    expect(nativeOf(reply)).toEqual([
      { kind: 'notification', title: 'Saved', body: expect.stringMatching(/^As /) },
      { kind: 'shell', op: 'openExternal', url: expect.stringContaining('https://example.invalid/?token=') },
      { kind: 'clipboard', op: 'writeText', length: 16 },
      { kind: 'clipboard', op: 'write', length: 3, selection: true },
      { kind: 'notification', title: 'Hi' },
    ]);
    expect(JSON.stringify(reply.effects)).not.toMatch(/ghp_a|hush|made-up/);
    expect(await copied()).toBe('made-up password');
    await expect.poll(opened).toContain('https://example.invalid/?token=hush\n');
  });

  it('tells of a failure, which the app still gets', async () => {
    const reply = await run(`
      const errors = [await shell.trashItem('/nowhere').catch(({ message }) => message)];
      try { clipboard.writeText(); } catch ({ message }) { errors.push(message); }
      return errors;`);
    expect(reply.data).toEqual([expect.any(String), expect.any(String)]);
    expect(nativeOf(reply)).toEqual([
      { kind: 'shell', op: 'trashItem', path: '/nowhere', error: reply.data[0] },
      { kind: 'clipboard', op: 'writeText', error: reply.data[1] },
    ]);
  });

  it('is bounded', async () => {
    const { effects } = await run(
      `new Notification({ title: 'word '.repeat(10000) }).show(); for (let i = 0; i < 104; i++) clipboard.writeText('x')`,
    );
    expect([effects.native.length, effects.omitted]).toEqual([100, { native: 5 }]);
    expect(effects.native[0].title).toMatch(/^.{500}…\[cut 49500 chars]$/);
  });

  it("follows a page's window.open to the shell", async () => {
    expect(await click(`window.open('https://example.invalid/help')`)).toEqual([
      { kind: 'shell', op: 'openExternal', url: 'https://example.invalid/help' },
    ]);
    await expect.poll(opened).toContain('/help\n');
  });

  it('follows a link to the shell', async () => {
    await uiOf(app).show('<a href="https://example.invalid/link" target="_blank">Help</a>');
    expect(nativeOf(await act('click', { name: 'Help' }, { effects: true }))).toEqual([
      { kind: 'shell', op: 'openExternal', url: 'https://example.invalid/link' },
    ]);
  });

  it('lists what a preload does, also by a function that it has handed to the page', async () => {
    expect(await click(`desktop.copy('four'); desktop.open('https://example.invalid/preload')`)).toEqual([
      inClipboard('writeText', 4),
      { kind: 'shell', op: 'openExternal', url: 'https://example.invalid/preload', window: 1 },
    ]);
    expect(await copied()).toBe('four');
  });

  it("lists a page's notifications, which stay what they were", async () => {
    const native = await click(`
      const made = new Notification('Done', { body: '3 files' });
      class Own extends Notification {}
      window.looks = [made instanceof Notification, made.constructor === Notification, new Own('Own') instanceof Own, Notification.name, Notification.permission]`);
    expect(native).toEqual([
      { kind: 'notification', title: 'Done', body: '3 files', window: 1 },
      { kind: 'notification', title: 'Own', window: 1 },
    ]);
    expect(await app.inPage('looks')).toEqual([true, true, true, 'Notification', 'granted']);
  });

  it('marks what comes after a timer as unsure', async () => {
    expect(await click(`setTimeout(() => new Notification('Later'), 100)`, { settle: 600 })).toEqual([
      { kind: 'notification', title: 'Later', window: 1, unsure: true },
    ]);
  });

  it('lists a write by navigator.clipboard, and one that is refused', async () => {
    expect(await click(`await navigator.clipboard.writeText('by page')`)).toEqual([inClipboard('writeText', 7)]);
    expect(await copied()).toBe('by page');
    const native = await click(`navigator.clipboard.write([new ClipboardItem({ 'odd/type': 'x' })])`);
    expect(native).toEqual([{ ...inClipboard('write'), error: expect.stringContaining('odd/type') }]);
    await expect.poll(async () => (await app.logs('level=error')).at(-1)?.msg).toContain('odd/type');
  });

  it.each([
    ['a selection', '<textarea>seven 7</textarea>', `field.select()`, 'seven 7'],
    [
      'what a listener supplies',
      '<textarea>x</textarea>',
      `field.select(); field.oncopy = (event) => { event.clipboardData.setData('text/plain', 'own'); event.preventDefault(); event.stopPropagation(); }`,
      'own',
    ],
    ['nothing that a listener prevents', '<textarea>x</textarea>', `field.select(); field.oncopy = () => false`],
    ['nothing with no selection', '<textarea>x</textarea>', `field.focus()`],
    ['nothing from a password field', '<input type="password" value="hunter22">', `field.select()`],
  ])('lists for execCommand %s', async (_name, html, code, text) => {
    await run(`clipboard.writeText('earlier')`);
    const native = await click(`const field = document.body.firstChild; ${code}; document.execCommand('copy')`, {
      html,
    });
    expect(native).toEqual(text && [inClipboard('copy', text.length)]);
    await expect.poll(copied).toBe(text ?? 'earlier');
  });

  it('lists a cut by its key', async () => {
    await click(`document.body.firstChild.select()`, { html: '<input value="abc">' });
    expect(nativeOf(await act('press', { key: 'Mod+X' }, { effects: true }))).toEqual([inClipboard('cut', 3)]);
  });

  it.each([
    [{ preload: 'sandboxed.cjs' }, `desktop.tell('Hi')`],
    [{ preload: '', contextIsolation: false }, `void new Notification('Hi')`],
  ])('sees into a page with %j', async (webPreferences, js) => {
    const window = await app.open('openWindow', { webPreferences });
    const reply = await app.post(`/test/execute?effects=true&window=${window}`, { js });
    expect(nativeOf(reply)).toEqual([{ kind: 'notification', title: 'Hi', window }]);
    expect((await app.get('/health')).data.degraded).toBeUndefined();
  });
});

describe.runIf(process.platform === 'linux')('with --reveal clipboard', () => {
  const app = forWholeFile((onCleanUp) => startApp(onCleanUp, ['--reveal', 'clipboard']));
  const { click, nativeOf, run } = helpersFor(app);

  it('shows what is copied, but for the secrets that it knows', async () => {
    const html = '<input type="password" value="hunter22">';
    const native = await click(`desktop.copy('Milk'); desktop.copy(document.body.firstChild.value)`, { html });
    const [{ text }] = nativeOf(await run(`clipboard.writeText('Use ${TOKEN}')`));
    expect([...native.map((act) => act.text), text]).toEqual(['Milk', MASK, `Use ${MASK}`]);
  });
});
