import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { plainMain, sharedRun } from '../support/run.js';
import { pictureOf, refIn, uiOf, withoutRefs } from '../support/ui.js';
import { startWindowManager } from '../support/windowManager.js';
import { forWholeFile } from '../support/launch.js';

const BRIEFLY = { timeout: 500 };
const button = (name) => `<button onclick="this.textContent += '!'">${name}</button>`;

forWholeFile(async (onCleanUp) => (await startWindowManager(onCleanUp), {}));

describe('a window of sibling views', () => {
  /** A toolbar with the preload, over two tabs that lie on each other. */
  const app = sharedRun({
    files: plainMain(`
      const { BaseWindow, WebContentsView } = require('electron');
      await app.whenReady();
      const window = (globalThis.frame = new BaseWindow({ x: 100, y: 80, width: 600, height: 400, useContentSize: true, backgroundColor: '#0000ff' }));
      window.removeMenu();
      window.setContentSize(600, 400);
      globalThis.views = {};
      for (const name of ['toolbar', 'back', 'front']) {
        const webPreferences = name === 'toolbar' ? { preload: require('node:path').join(__dirname, 'preload.cjs') } : {};
        views[name] = new WebContentsView({ webPreferences });
      }
      globalThis.arrange = (pages) => Promise.all(Object.entries(views).map(([name, view]) => {
        window.contentView.addChildView(view);
        view.setVisible(true);
        view.setBounds(name === 'toolbar' ? { x: 0, y: 0, width: 600, height: 50 } : { x: 0, y: 50, width: 600, height: 300 });
        const colour = { toolbar: '#00ffff', back: '#ff0000', front: '#ffff00' }[name];
        const html = '<!doctype html><title>' + name + '</title><body style="margin:0;background:' + colour + '">' + (pages[name] ?? '');
        return view.webContents.loadURL('data:text/html,' + encodeURIComponent(html));
      }));
      await arrange({});`),
  });
  const { act, snapshot, screenshot } = uiOf(app);
  const arrange = (pages) => app.inMain(`await arrange(${JSON.stringify(pages)}); 0`);
  const USUAL = {
    toolbar: `${button('Go')}<input aria-label="Address">`,
    back: button('Old'),
    front: `${button('Read')}<input aria-label="Find">`,
  };
  beforeEach(() =>
    expect
      .poll(async () => (await app.get('/dev/windows')).data.map(({ status }) => status).join())
      .toBe('ready,ready,ready'),
  );

  it('is one snapshot, in reading order, that names a covered view and leaves out a hidden one', async () => {
    await arrange(USUAL);
    expect(withoutRefs(await snapshot()).split('\n')).toEqual([
      'view "toolbar" [window=1]',
      '  button "Go" [ref]',
      '  textbox "Address" [ref]',
      'view "back" [window=2] [covered]',
      'view "front" [window=3]',
      '  button "Read" [ref]',
      '  textbox "Find" [ref]',
    ]);
    expect(withoutRefs(await snapshot({ window: 2 }))).toBe('button "Old" [ref]');
    await app.inMain('views.front.setVisible(false)');
    expect(await snapshot()).toSatisfy((text) => text.includes('"Old"') && !text.includes('front'));
  });

  it('is one picture, with the background where no view lies', async () => {
    await arrange(USUAL);
    const { width, height, colourAt } = await screenshot();
    expect([width, height, colourAt(590, 20), colourAt(590, 200), colourAt(590, 390)]).toEqual([
      600,
      400,
      '0,255,255',
      '255,255,0',
      '0,0,255',
    ]);
    expect(await screenshot({ window: 3 })).toMatchObject({ width: 600, height: 300 });
    expect((await screenshot({ name: 'Read' })).width).toBeLessThan(100);
  });

  it('takes every kind of target to the view that has it', async () => {
    await arrange(USUAL);
    const ref = refIn(await snapshot(), 'Read');
    for (const target of [
      { ref },
      { role: 'button', name: 'Read!' },
      { text: 'read' },
      { selector: 'button', hasText: 'Read' },
      { position: { x: 10, y: 60 } },
    ])
      expect((await act('click', target)).meta.window).toBe(3);
    expect((await act('wait', { text: 'Read!!!!!' })).ok).toBe(true);
    expect((await act('wait', { text: 'Read', gone: true }, BRIEFLY)).reason).toBe('timeout');
    const { candidates } = (await act('click', { role: 'button' })).data;
    expect(candidates.map(({ window, text }) => [window, text])).toEqual([
      [undefined, 'Go'],
      [3, 'Read!!!!!'],
    ]);
  });

  it('does not click what a view lies on, unless that page is named', async () => {
    await arrange(USUAL);
    const ref = refIn(await snapshot(), 'Read');
    expect((await act('click', { name: 'Old' }, BRIEFLY)).reason).toBe('no-element');
    expect((await act('click', { name: 'Old' }, { window: 2 })).ok).toBe(true);
    await app.inMain('frame.contentView.addChildView(views.back)');
    expect(await act('click', { ref })).toMatchObject({
      reason: 'stale-ref',
      detail: expect.stringContaining('covered'),
    });
    await app.inMain('views.back.setBounds({ x: 0, y: 50, width: 200, height: 100 })');
    expect(await act('click', { ref }, BRIEFLY)).toMatchObject({
      reason: 'covered',
      detail: expect.stringContaining('view 2'),
    });
    expect(await app.inPage('document.body.innerText.trim()', 3)).toBe('Read');
  });

  it('sees through a view whose background is see-through, which still takes the mouse', async () => {
    await arrange(USUAL);
    await app.inMain("views.front.setBackgroundColor('#00000000')");
    onTestFinished(() => app.inMain("views.front.setBackgroundColor('white')"));
    expect((await act('wait', { text: 'Old', gone: true }, BRIEFLY)).detail).toContain('still visible');
    expect((await act('click', { name: 'Old' }, BRIEFLY)).reason).toBe('covered');
  });

  it('clips a view to the one that holds it', async () => {
    await arrange(USUAL);
    await app.inMain(`globalThis.holder = new (require('electron').View)();
      frame.contentView.addChildView(holder);
      holder.setBounds({ x: 0, y: 0, width: 300, height: 400 });
      holder.addChildView(views.front)`);
    onTestFinished(() => app.inMain('frame.contentView.removeChildView(holder)'));
    const { colourAt } = await screenshot();
    expect([colourAt(290, 200), colourAt(310, 200)]).toEqual(['255,255,0', '255,0,0']);
  });

  it('sends keys with no target to the view that was used last, or that the app has focused since', async () => {
    await arrange(USUAL);
    const values = () => Promise.all([1, 3].map((id) => app.inPage('document.querySelector("input").value', id)));
    await app.post('/control/focus');
    await act('fill', { name: 'Address', text: 'a' });
    await act('fill', { name: 'Find', text: 'f' });
    await act('press', { text: '1' });
    expect(await values()).toEqual(['a', 'f1']);
    await app.inMain('views.front.webContents.focus(); views.toolbar.webContents.focus()');
    await act('press', { text: '2' });
    expect(await values()).toEqual(['a2', 'f1']);
  });

  it('scrolls the largest view, and finds the faults of each', async () => {
    await arrange({ ...USUAL, front: '<p style="height:900px">NaN notes' });
    expect(await act('scroll', { dy: 120 })).toMatchObject({ data: { position: { top: 120 } }, meta: { window: 3 } });
    expect((await app.get('/dev/ui-anomalies')).data.anomalies).toMatchObject([
      { kind: 'leaked-value', window: 3, selector: 'p' },
    ]);
  });

  it('drags from one view into another', async () => {
    await arrange({
      toolbar: `<b draggable="true" ondragstart="event.dataTransfer.setData('text', 'link')" ondragend="this.title = 'ended'">Link</b>`,
      front: `<p ondragover="event.preventDefault()" ondrop="this.textContent = event.dataTransfer.getData('text')">Here</p>`,
    });
    expect((await act('drag', { from: { text: 'Link' }, to: { text: 'Here' } })).ok).toBe(true);
    expect([
      await app.inPage('document.body.innerText', 3),
      await app.inPage('document.querySelector("b").title'),
    ]).toEqual(['link', 'ended']);
  });

  it("lists each view's own bounds, and one as focused", async () => {
    await arrange(USUAL);
    await app.post('/control/focus?window=3');
    const { x, y } = await app.inMain('frame.getContentBounds()');
    const { data } = await app.get('/dev/windows');
    expect(data.map(({ bounds }) => bounds)).toEqual([
      { x, y, width: 600, height: 50 },
      { x, y: y + 50, width: 600, height: 300 },
      { x, y: y + 50, width: 600, height: 300 },
    ]);
    expect(data[0].windowBounds).toEqual(await app.inMain('frame.getBounds()'));
    expect(data.filter(({ focused }) => focused).map(({ id }) => id)).toEqual([3]);
  });

  it('answers for the rest while one view hangs, and does not call its content gone', async () => {
    await arrange(USUAL);
    await app.inMain("void views.front.webContents.executeJavaScript('for (;;);')");
    await expect.poll(snapshot).toContain('view "front" [window=3] [busy]');
    expect((await act('click', { name: 'Go' })).ok).toBe(true);
    expect((await act('wait', { text: 'Read', gone: true }, BRIEFLY)).detail).toContain(
      'the busy view 3 could not be read',
    );
    // Electron 36 gives no picture of a page that hangs.
    const { bytes, reason } = await app.get('/ui/screenshot');
    expect(bytes ? pictureOf(bytes).colourAt(590, 200) : reason).toMatch(/^(?:255,255,0|not-drawn)$/);
  });
});

describe('frames in other processes', () => {
  const app = sharedRun({ files: plainMain('await openWindow({ webPreferences: { webviewTag: true } });') });
  const { show, act, snapshot, screenshot, inWindow } = uiOf(app);
  afterEach(async () => expect(await app.logs('level=error')).toEqual([]));

  async function serve(pages) {
    const server = createServer(({ url }, response) =>
      response.setHeader('Content-Type', 'text/html').end(pages(port)[url]),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const { port } = server.address();
    return port;
  }

  it.each(['allow-scripts', ''])('are read, waited for and clicked, with sandbox="%s"', async (sandbox) => {
    await show(
      `<p>Other</p><iframe id=preview title=Preview sandbox="${sandbox}" srcdoc="<label><input type=checkbox>Run</label>"></iframe>`,
    );
    expect(withoutRefs(await snapshot())).toBe('text "Other"\niframe "Preview"\n  checkbox "Run" [ref]');
    expect((await act('wait', { text: 'Run', gone: true }, BRIEFLY)).detail).toContain('still visible');
    expect((await act('click', { name: 'Run' })).data).toMatchObject({
      checked: true,
      target: { selector: '#preview >>> input' },
    });
    await app.inPage('preview.hidden = true');
    expect((await act('wait', { text: 'Run', gone: true })).ok).toBe(true);
  });

  it('take every action, also two processes deep and out of view', async () => {
    const port = await serve((port) => ({
      '/': `<div style="height:1500px"></div><iframe id=outer style="width:400px;height:300px;padding:9px" src="http://localhost:${port}/outer"></iframe>`,
      '/outer': `<p>Outer</p><iframe id=inner style="margin-left:30px" src="http://127.0.0.1:${port}/inner"></iframe>`,
      '/inner': `${button('Deep')}<input aria-label=Field><input type=file aria-label=Upload><div style="width:40px;height:20px;background:lime"
        ondragover="event.preventDefault()" ondrop="event.preventDefault(); this.title = event.dataTransfer.files[0].name"></div>`,
    }));
    await inWindow(`await contents.loadURL('http://127.0.0.1:${port}/')`);
    expect(
      await inWindow('new Set(contents.mainFrame.framesInSubtree.map((frame) => frame.processId)).size'),
    ).toBeGreaterThan(1);
    const file = join(app.folder, 'note.txt');
    await writeFile(file, 'x');
    await app.post('/dev/dialogs', { method: 'showOpenDialog', answer: { filePaths: [file] } });
    for (const [verb, body] of [
      ['click', { ref: refIn(await snapshot(), 'Deep') }],
      ['click', { selector: '#outer >>> #inner >>> button' }],
      ['fill', { name: 'Field', text: 'one' }],
      ['press', { text: ' two' }],
      ['click', { name: 'Upload' }],
      ['drag', { files: [file], to: { selector: '#outer >>> #inner >>> div' } }],
    ])
      expect(await act(verb, body), verb).toMatchObject({ ok: true });
    expect(await snapshot()).toMatch(/"Deep!!".*: "one two".*"Upload".*: "note.txt".*generic "note.txt"/s);
    expect((await screenshot({ name: 'note.txt', role: 'generic' })).colourAt(20, 10)).toBe('0,255,0');
  });

  it('get no input before Chromium has drawn the page, since that would be lost', async () => {
    const port = await serve(() => ({
      '/': '<canvas onclick="window.clicks = 1"></canvas>',
      '/field': '<input autofocus>',
    }));
    await inWindow(`await contents.loadURL('http://127.0.0.1:${port}/')`);
    await act('click', { selector: 'canvas' });
    expect(await app.inPage('clicks')).toBe(1);
    await inWindow(`await contents.loadURL('http://127.0.0.1:${port}/field')`);
    await act('press', { selector: 'input', text: 'ab' });
    expect(await app.inPage('document.querySelector("input").value')).toBe('ab');
  });

  it('are named when one does not answer, and the rest of the page is read', async () => {
    const port = await serve((port) => ({
      '/': `${button('Own')}<iframe id=ad src="http://localhost:${port}/ad"></iframe>`,
      '/ad':
        '<p>Buy</p><script>onmessage = () => { for (const end = Date.now() + 4000; Date.now() < end; ); }</script>',
    }));
    await inWindow(`await contents.loadURL('http://127.0.0.1:${port}/')`);
    await app.inPage('frames[0].postMessage(1, "*")');
    await expect.poll(() => snapshot({ timeout: 600 })).toMatch(/"Own".*iframe \[could not be read\]/s);
    expect((await act('wait', { text: 'Buy', gone: true }, BRIEFLY)).detail).toContain(
      'the frame #ad could not be read',
    );
    expect((await act('wait', { text: 'Buy' })).ok).toBe(true);
  });

  it("stay out of sight of the app's own debugger", async () => {
    await show('<iframe sandbox="allow-scripts" srcdoc="<button>Run</button>"></iframe>');
    await inWindow(
      "contents.debugger.attach(); globalThis.heard = []; contents.debugger.on('message', (_, method) => heard.push(method)); 0",
    );
    await act('click', { name: 'Run' });
    await app.post('/control/reload');
    expect((await act('click', { name: 'Run' })).ok).toBe(true);
    expect(await app.inMain('heard')).toEqual([]);
  });

  it('include a webview, which what lies over it covers', async () => {
    await show(
      `<p>Host</p><webview src="guest.html" style="height:100px"></webview><div id=veil hidden style="position:fixed;inset:0"></div>`,
      {
        'guest.html': `${button('Guest')}<input aria-label=Field>`,
      },
    );
    await act('wait', { name: 'Guest' });
    const { meta } = await act('click', { name: 'Guest' });
    expect((await act('fill', { name: 'Field', text: 'one' })).raw).toContain('"value":"one"');
    await act('press', { text: '!' });
    expect(withoutRefs(await snapshot()).replace(/ \[focused\]/g, '')).toBe(
      `text "Host"\nwebview [window=${meta.window}]\n  button "Guest!" [ref]\n  textbox "Field" [ref]: "one!"`,
    );
    await app.inPage('veil.hidden = false');
    expect((await act('click', { name: 'Guest!' }, BRIEFLY)).data.coveredBy).toBe('#veil');
  });
});
