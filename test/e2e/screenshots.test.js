import { describe, expect, it } from 'vitest';
import { forWholeFile } from '../support/launch.js';
import { runApp } from '../support/run.js';
import { uiOf } from '../support/ui.js';
import { startWindowManager } from '../support/windowManager.js';

const PAGE = `<body style="margin:0"><input id="field"><button onclick="requestAnimationFrame(() => (this.textContent = 'Drawn'))">Go</button>
  <script>field.focus(); heard = []; for (const type of ['focus', 'blur']) field.addEventListener(type, () => heard.push(type))</script>`;

const app = forWholeFile(async (onCleanUp) => {
  await startWindowManager(onCleanUp);
  return runApp({ files: { 'page.html': PAGE } }, onCleanUp);
});
const { show, screenshot, snapshot, act, inWindow } = uiOf(app);

const HIDE = ['window.hide()', '!window.isVisible()'];
const MINIMISE = ['window.minimize()', 'window.isMinimized()'];
const RELOAD = [`await contents.loadFile('page.html')`, 'true'];

describe.each([
  ['behind another', true, []],
  ['hidden', true, [HIDE]],
  ['minimised', true, [MINIMISE]],
  ['never shown', false, []],
  ['reloaded while hidden', true, [HIDE, RELOAD]],
  ['reloaded while minimised', true, [MINIMISE, RELOAD]],
  ['resized while hidden', true, [HIDE, ['window.setSize(500, 400)', 'window.getSize()[0] === 500']]],
])('a window that is %s', (_, isShown, steps) => {
  async function prepare() {
    const window = await app.open('openWindow', { page: 'page.html', show: isShown, width: 400, height: 300 });
    const until = (condition, id = window) => expect.poll(() => inWindow(condition, id)).toBe(true);
    if (isShown) await until('window.isFocused()');
    await app.post('/control/focus?window=1');
    await until('window.isFocused()', 1);
    for (const [step, isDone] of steps) await inWindow(step, window).then(() => until(isDone));
    // Whether a covered page counts as hidden depends on the version.
    const visibility = () => steps.length > 0 && app.inPage('document.visibilityState', window);
    // Before 41, Electron cannot undo all of being shown, for a minimised window.
    const staysHidden = !(Number(process.env.ELECTRON_MAJOR) < 41 && steps.includes(MINIMISE));
    await expect.poll(visibility).not.toBe('visible');
    await expect.poll(() => app.inPage('document.hasFocus()', window)).toBe(false);

    await inWindow(
      `events = []; for (const name of ['show', 'hide', 'minimize', 'restore', 'focus']) window.on(name, () => events.push(name))`,
      window,
    );
    const state = async () => [
      await inWindow(
        `[${staysHidden} && window.isVisible(), window.isMinimized(), window.getSize(), contents.getBackgroundThrottling(), events, electron.BrowserWindow.getFocusedWindow()?.id]`,
        window,
      ),
      staysHidden && (await visibility()),
    ];
    return { window, state, before: await state() };
  }

  it('gives a current picture each time, and stays as it was', async () => {
    const { window, state, before } = await prepare();
    await app.inPage('heard = []', window);
    for (const red of [10, 120, 250]) {
      await app.inPage(`document.body.style.background = 'rgb(${red},0,0)'`, window);
      const picture = await screenshot({ window });
      expect([picture.colourAt(200, 150), picture.width]).toEqual([
        `${red},0,0`,
        await app.inPage('innerWidth', window),
      ]);
    }
    await expect.poll(state).toEqual(before);
    expect(await app.inPage('heard', window)).toEqual([]);
  });

  it('takes input and draws its result, and stays as it was', async () => {
    const { window, state, before } = await prepare();
    await act('fill', { selector: 'input', text: 'a' }, { window });
    await act('press', { key: 'b' }, { window });
    await act('hover', { name: 'Go' }, { window });
    await act('click', { name: 'Go' }, { window });
    await act('wait', { text: 'Drawn' }, { window });
    expect(await snapshot({ window })).toMatch(/: "ab"\nbutton "Drawn"/);
    await app.inPage(`document.body.style.height = '2000px'`, window);
    for (const top of [100, 200, 300])
      expect((await act('scroll', { dy: 100 }, { window })).data.position.top).toBe(top);
    await expect.poll(state).toEqual(before);
  });
});

it('a hidden page that navigates while it is awake falls asleep again', async () => {
  const window = await app.open('openWindow', { page: 'page.html' });
  await inWindow('window.hide()', window);
  for (let round = 0; round < 4; round++) {
    await act('wait', { js: 'window.old = true; location.reload(); true' }, { window });
    await act('wait', { js: '!window.old' }, { window });
    await expect.poll(() => app.inPage('document.visibilityState', window)).toBe('hidden');
  }
});

it('pictures one element, wherever it is scrolled to, and scrolls back', async () => {
  const box = '<div id="box" style="width:120px;height:40px;background:rgb(0,0,255)"></div>';
  await show(
    `<div style="height:2000px"></div>${box}<iframe style="padding:10px" srcdoc='<p style="height:500px"></p>${box}'></iframe><i hidden></i>`,
  );
  for (const selector of ['#box', 'iframe >>> #box']) {
    const { width, height, colourAt } = await screenshot({ selector });
    expect([width, height, colourAt(0, 0), colourAt(119, 39)]).toEqual([120, 40, '0,0,255', '0,0,255']);
  }
  expect(await app.inPage('[scrollY, frames[0].scrollY]')).toEqual([0, 0]);
  expect(await screenshot({ selector: '#box', maxWidth: 60 })).toMatchObject({ width: 60, height: 20 });
  expect(await screenshot({ selector: '#box', maxWidth: 600 })).toMatchObject({ width: 120 });
  expect((await app.get('/ui/screenshot?selector=i')).reason).toBe('not-visible');
  expect((await app.get('/ui/screenshot?selector=div')).reason).toBe('ambiguous-target');
});

it('takes turns with an action that scrolls', async () => {
  await show('<p id="a">a</p><div style="height:1500px"></div><button>b</button>');
  for (let round = 0; round < 5; round++) {
    const [picture, clicked] = await Promise.all([app.get('/ui/screenshot?selector=p'), act('click', { name: 'b' })]);
    expect([picture.status, clicked.status]).toEqual([200, 200]);
  }
});

it('includes the views that lie on a window, and pictures a view or a webview by itself', async () => {
  await show('<body style="background:rgb(0,255,0)">', {
    'red.html': '<body style="background:rgb(255,0,0)"><button onclick="this.textContent = 2">1</button>',
    'host.html': '<webview src="red.html" style="height:200px;margin:50px"></webview>',
  });
  const view = await inWindow(`
    const view = new electron.WebContentsView();
    view.setBounds({ x: 100, y: 100, width: 150, height: 150 });
    window.contentView.addChildView(view);
    await view.webContents.loadFile('red.html');
    view.webContents.id`);
  const host = await app.open('openWindow', { page: 'host.html', webPreferences: { webviewTag: true } });
  await expect.poll(async () => (await app.get('/dev/windows')).data.at(-1).type).toBe('webview');
  for (const window of [view, host + 1]) {
    await act('click', { name: '1' }, { window });
    expect(await snapshot({ window })).toContain('button "2"');
    expect((await screenshot({ window })).colourAt(100, 100)).toBe('255,0,0');
  }
  const { colourAt } = await screenshot({ window: 1 });
  expect([colourAt(99, 200), colourAt(100, 200), colourAt(249, 249), colourAt(250, 250)]).toEqual([
    '0,255,0',
    '255,0,0',
    '255,0,0',
    '0,255,0',
  ]);
});
