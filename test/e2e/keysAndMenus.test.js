import { beforeEach, describe, expect, inject, it } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { requireOption } from '../../src/shared/run/nodeOptions.ts';
import { plainMain, sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const files = plainMain(`
  const { Menu } = require('electron');
  globalThis.done = [];
  const item = (label, accelerator, more) => ({ label, accelerator, click: () => done.push(label), ...more });
  await app.whenReady();
  globalThis.menu = Menu.buildFromTemplate([
    { label: 'File', submenu: [
      item('Note', 'Alt+N'),
      item('Shown only', 'Alt+S', { registerAccelerator: false }),
      item('Hidden', 'Alt+H', { visible: false, acceleratorWorksWhenHidden: false }),
      item('Back', 'Alt+Left'),
      { role: 'close', label: 'Close' },
      { role: 'quit', label: 'Quit' },
    ] },
    { label: 'Edit', submenu: [{ role: 'selectAll' }, { role: 'cut' }, { role: 'paste' }, { role: 'hideOthers' }, { role: 'startSpeaking' }] },
  ]);
  Menu.setApplicationMenu(menu);
  await openWindow();`);

function helpersFor(app) {
  const ui = uiOf(app);
  beforeEach(async () => {
    await ui.inWindow(
      `contents.removeAllListeners('before-input-event').setIgnoreMenuShortcuts(false); done.length = 0`,
    );
    await ui.show('<textarea>one two\nthree four</textarea>');
  });
  return { ...ui, press: (key, target) => ui.act('press', { key, ...target }), done: () => app.inMain('done') };
}

describe('on any system', () => {
  const app = sharedRun({ files });
  const { act, done, inWindow, press } = helpersFor(app);

  it('runs no item while the page ignores menu shortcuts', async () => {
    await inWindow('contents.setIgnoreMenuShortcuts(true)');
    expect([(await press('Alt+N')).data.menu, await done()]).toEqual([undefined, []]);
  });

  it('goes by what before-input-event has set for that very key', async () => {
    await inWindow(
      `void contents.on('before-input-event', (_event, { alt }) => contents.setIgnoreMenuShortcuts(!alt))`,
    );
    await app.post('/control/focus');
    await press('Alt+N');
    expect(await done()).toEqual(['Note']);
  });

  it('gives before-input-event what Electron would, for a key that types too', async () => {
    await inWindow(
      `globalThis.inputs = []; void contents.on('before-input-event', (_event, { _modifiers, ...input }) => inputs.push(input))`,
    );
    await press('Control+Shift+K');
    await act('press', { selector: 'body', text: 'x' });
    const pressed = (await app.inMain('inputs.splice(0)')).filter(({ code }) => code.startsWith('Key'));
    await inWindow(`for (const key of [{ keyCode: 'K', modifiers: ['control', 'shift'] }, { keyCode: 'x' }])
      for (const type of ['keyDown', 'keyUp']) contents.sendInputEvent({ type, ...key })`);
    expect(pressed).toHaveLength(4);
    await expect.poll(() => app.inMain('inputs')).toEqual(pressed);
  });

  it('reports a before-input-event listener that throws, and lets go of the keys', async () => {
    await inWindow(`void contents.once('before-input-event', () => { throw new Error('No keys today.'); })`);
    await app.inPage(`void addEventListener('keyup', ({ key }) => (window.lastUp = key))`);
    expect(await press('Control+K')).toMatchObject({
      reason: 'listener-threw',
      meta: { error: { message: 'No keys today.' } },
    });
    expect(await app.inPage('lastUp')).toBe('Control');
  });

  it.runIf(process.platform !== 'darwin')("drops a window's own menu once the application's is set again", async () => {
    await inWindow(`window.setMenu(electron.Menu.buildFromTemplate([{ label: 'Own' }]))`);
    expect((await app.get('/ui/menu')).data).toEqual([{ label: 'Own' }]);
    await inWindow('electron.Menu.setApplicationMenu(menu)');
    expect((await app.get('/ui/menu')).data.map(({ label }) => label)).toEqual(['File', 'Edit']);
  });

  it.runIf(process.platform !== 'darwin')('skips a shortcut that is only shown, and runs a hidden one', async () => {
    await press('Alt+S');
    await press('Alt+H');
    expect(await done()).toEqual(['Hidden']);
  });
});

describe.runIf(process.platform === 'linux')('with the choices for macOS', () => {
  const NODE_OPTIONS = `${inject('electron').env.NODE_OPTIONS} ${requireOption(inRoot('test/support/asMac.cjs'))}`;
  const app = sharedRun({ files, env: { NODE_OPTIONS } });
  const { act, done, inWindow, press, screenshot } = helpersFor(app);
  const field = { selector: 'textarea' };
  const state = () =>
    app.inPage(
      `(({ value, selectionStart, selectionEnd }) => [value, selectionStart, selectionEnd])(document.querySelector('textarea'))`,
    );
  const TEXT = 'one two\nthree four';

  it.each([
    ['Cmd+Left', [TEXT, 8, 8]],
    ['Cmd+Right', [TEXT, 18, 18]],
    ['Cmd+Up', [TEXT, 0, 0]],
    ['Cmd+Shift+Down', [TEXT, 13, 18]],
    ['Cmd+Shift+Left', [TEXT, 8, 13]],
    ['Option+Shift+Left', [TEXT, 8, 13]],
    ['Control+A', [TEXT, 8, 8]],
    ['Control+E', [TEXT, 18, 18]],
    ['Control+K', ['one two\nthree', 13, 13]],
    ['Cmd+Backspace', ['one two\n four', 8, 8]],
    ['Option+Backspace', ['one two\n four', 8, 8]],
    ['Mod+A', [TEXT, 0, 18]],
    ['Cmd+Option+A', [TEXT, 13, 13]],
  ])('%s edits as it does there', async (key, expected) => {
    await app.inPage(
      `const field = document.querySelector('textarea'); field.focus(); field.setSelectionRange(13, 13)`,
    );
    await press(key);
    expect(await state()).toEqual(expected);
  });

  it('leaves an editing key in a field to the field, and gives it to the menu elsewhere', async () => {
    await press('Alt+Left');
    await press('Alt+Left', field);
    expect(await done()).toEqual(['Back']);
  });

  it('runs a shortcut that is not registered, and skips a hidden one that says so', async () => {
    await press('Alt+S');
    await press('Alt+H');
    expect(await done()).toEqual(['Shown only']);
  });

  it('performs the editing roles', async () => {
    await act('click', field);
    for (const label of ['Select All', 'Cut']) await act('menu', { path: ['Edit', label] });
    await expect.poll(state).toEqual(['', 0, 0]);
    await act('menu', { path: ['Edit', 'Paste'] });
    await expect.poll(state).toEqual([TEXT, 18, 18]);
  });

  it('hands the system the roles that Electron has no method for, unless they would go to another window', async () => {
    const window = await app.open('openWindow', { show: false });
    await act('menu', { path: ['Edit', 'Hide Others'] });
    expect((await act('menu', { path: ['Edit', 'Start Speaking'] }, { window })).reason).toBe('no-focus');
    expect(await app.inMain('selectors')).toEqual(['hideOtherApplications:']);
  });

  it('keeps the late events of a moment on the screen from the app, and not those of its own showing', async () => {
    const window = await app.open('openWindow', { show: false });
    await inWindow(
      `for (const name of ['show', 'hide']) window.on(name, () => done.push(name));
      const { capturePage } = contents;
      // Chromium draws it only once it is shown.
      contents.capturePage = async (...args) => {
        while (!globalThis.wasShown && !window.isVisible()) await new Promise(setImmediate);
        globalThis.wasShown = true;
        return capturePage.apply(contents, args);
      }; 0`,
      window,
    );
    await screenshot({ window });
    await expect.poll(() => app.inMain('[wasShown, notices]')).toEqual([true, 0]);
    expect(await done()).toEqual([]);
    await inWindow('window.showInactive()', window);
    await expect.poll(done).toEqual(['show']);
  });

  it('closes a window, and quits', async () => {
    const window = await app.open('openWindow');
    await act('menu', { path: ['File', 'Close'] }, { window });
    await expect.poll(async () => (await app.get('/dev/windows')).data.map(({ id }) => id)).not.toContain(window);
    await act('menu', { path: ['File', 'Quit'] });
    expect(await app.exited).toEqual([0, null]);
  });
});
