import { readFile, stat, writeFile } from 'node:fs/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../dist/testing/client.mjs';
import { runUnderDevServer } from '../support/devServers.js';
import { placeIn } from '../support/editableApp.js';
import { forWholeFile } from '../support/launch.js';
import { inDevTools, lineIn, openDevTools, runNotesApp } from '../support/notesApp.js';
import { runApp } from '../support/run.js';

const RAN = 'ran=true';
const namesIn = ({ ran }) => ran.functions.map(({ name }) => name);
const messagesIn = ({ ran }) => ran.caught.map(({ message }) => message);

async function expectSave(app) {
  const { ran } = await app.click('save', RAN);
  expect(ran.functions).toEqual([
    { name: 'onSave', at: app.at('function onSave'), process: 'renderer', count: 1 },
    { name: 'sendNote', at: app.at('sendNote(text'), process: 'renderer', count: 1 },
    { name: 'saveNote', at: app.at('function saveNote'), process: 'main', count: 1 },
    { name: 'tidy', at: app.at('function tidy'), process: 'main', count: 1 },
  ]);
  expect(ran.caught).toEqual([
    { message: expect.stringMatching(/^SyntaxError: .*Milk/), at: app.at('main swallows'), process: 'main' },
    { message: expect.stringMatching(/^TypeError: .*title/), at: app.at('page swallows'), process: 'renderer' },
  ]);
  return ran;
}

describe('in a bundled app with a sandboxed preload', () => {
  const app = forWholeFile((onCleanUp) => runNotesApp({}, onCleanUp));
  const invoke = (channel, query = '', options) =>
    app.post(`/ipc/invoke/${channel}?${RAN}&${query}`, undefined, options);
  const waitingAtGate = (count) => expect.poll(() => app.inMain('gates.length')).toBe(count);
  const openGate = () => app.inMain('gates.shift()()');
  /** Whether an exception pauses main, which every debugger then hears of. */
  const isWatchingMain = () =>
    app.inMain(`var probe = new (require('node:inspector').Session)(), isWatching = false;
      probe.connect();
      probe.on('Debugger.paused', () => (isWatching = true)).post('Debugger.enable');
      try { JSON.parse('') } catch {}
      probe.disconnect();
      isWatching`);

  it('a click names what ran in the page, the preload and main, and what they swallowed', async () => {
    expect(await expectSave(app)).toMatchObject({ note: expect.stringContaining('all that ran meanwhile') });
    expect((await expectSave(app)).gaps).toBeUndefined();
    expect((await app.click('save')).ran).toBeUndefined();
  });

  it('a callback that V8 fails to count, since it first ran before, is still named', async () => {
    for (let time = 0; time < 2; time++) await app.invoke('lengths');
    await app.post('/debug/memory');
    const { functions, maybe = [] } = (await invoke('lengths')).ran;
    const inMain = [...functions, ...maybe].filter(({ process }) => process === 'main');
    expect(inMain.map(({ name, at }) => [name, at])).toEqual([
      ['lengths', app.at('function lengths')],
      ['lengthOf', app.at('function lengthOf')],
    ]);
  });

  it("what Node, a library or a promise throws is at the app's line, masked, and an await is no call", async () => {
    const { ran } = await invoke('load');
    expect(ran.caught.map(({ message, at }) => [message, at])).toEqual([
      [expect.stringContaining('ENOENT'), app.at('read fails')],
      ['Error: the library refuses', app.at('library throws')],
      ['{"status":409}', app.at('object rejected')],
      [expect.stringMatching(/bad login, password=(?!hunter)/), app.at('// secret')],
    ]);
    const { count = 1, atMost = 1 } = ran.functions.find(({ name }) => name === 'loadNotes');
    expect([count, atMost >= 1]).toEqual([1, true]);
  });

  it.each(['throws', 'reports', 'passes'])('an error that comes to light is not caught: the page %s', async (id) => {
    const reply = await app.click(id, RAN);
    expect([reply.ran.functions.length > 0, reply.ran.caught]).toEqual([true, []]);
  });

  it.each([
    ['/ipc/invoke/fail'],
    ['/ipc/invoke/rethrow'],
    ['/ipc/invoke/throwObject'],
    ['/ipc/send/failLater'],
    ['/bridge/call/notes.call', { args: ['fail'] }],
    ['/test/execute', { js: `notes.call('fail')` }],
    ['/ipc/batch', { calls: [{ channel: 'fail' }, { channel: 'rethrow' }] }],
  ])('nor is one of %s', async (path, body) => {
    const reply = await app.post(`${path}?${RAN}`, body);
    expect([reply.ran.functions.length > 0, reply.ran.caught]).toEqual([true, []]);
  });

  it("a handler's error that the page ignores is", async () => {
    expect((await app.click('ignores', RAN)).ran.caught).toEqual([
      { message: 'Error: the disk is full', at: app.at('handler throws'), process: 'main' },
    ]);
  });

  it('no input is lost while the page is held up by its exceptions', async () => {
    const clicked = await app.click('field', RAN);
    const typed = await app.post(`/ui/press?${RAN}`, { selector: '#field', text: 'the quick brown fox' });
    expect(await app.inPage('field.value')).toBe('the quick brown fox');
    expect([messagesIn(clicked), messagesIn(typed)]).toEqual([
      ['Error: mousedown failed'],
      ['Error: keydown failed', 'Error: input failed'],
    ]);
  });

  it('a flood of exceptions is cut off, and the reply says so', async () => {
    expect(await invoke('storm')).toMatchObject({
      data: 'calm',
      ran: { caught: [{ message: 'Error: again and again' }], gaps: [expect.stringContaining('later ones')] },
    });
  });

  it('a long list has some of each file, and the whole in a private file', async () => {
    const code = `[${Array.from({ length: 60 }, (_, index) => `\nfunction step${index}() {}`)}].forEach((step) => step())`;
    const js = `require('node:vm').runInThisContext(${JSON.stringify(code)}, ${JSON.stringify(`${app.folder}/many.js`)});
      require('electron').webContents.fromId(1).executeJavaScript('notes.sendNote("1")')`;
    const reply = await app.post(`/test/execute?process=main&${RAN}`, { js });
    const { functions, omitted, file } = reply.ran;
    expect(namesIn(reply)).toEqual(expect.arrayContaining(['sendNote', 'saveNote', 'tidy', 'step0']));
    expect([functions.length, (await stat(file)).mode & 0o777]).toEqual([40, 0o600]);
    expect(JSON.parse(await readFile(file, 'utf8')).functions).toHaveLength(40 + omitted);
  });

  it("the lines of webpack's eval, which has a source's name and no map, are marked as generated", async () => {
    const code = '\n(function evaluated() {})()\n//# sourceURL=webpack://notes/./src/main/text.ts?';
    const { ran } = await app.post(`/test/execute?${RAN}`, { js: `(0, eval)(${JSON.stringify(code)})` });
    expect([ran.functions.find(({ name }) => name === 'evaluated').at, ran.gaps]).toEqual([
      `${app.folder}/src/main/text.ts:2 [generated]`,
      [expect.stringContaining('No source map fits text.ts')],
    ]);
  });

  it('two at once each get what ran during their own time', async () => {
    const first = invoke('gate');
    await waitingAtGate(1);
    const second = await invoke('remove');
    await openGate();
    expect(namesIn(second)).toContain('removeNote');
    expect(namesIn(second)).not.toContain('beforeGate');
    expect((await first).ran.functions.filter(({ name }) => /Gate|remove/.test(name))).toMatchObject([
      { name: 'removeNote', count: 1 },
      { name: 'beforeGate', count: 1 },
      { name: 'afterGate', count: 1 },
    ]);
  });

  it('it is refused beside a profile, which waits for its turn', async () => {
    expect(await invoke('remove', 'profile=true')).toMatchObject({ reason: 'bad-option', mayHaveRun: false });
    const first = invoke('gate');
    await waitingAtGate(1);
    const waiting = app.post('/ipc/invoke/remove?profile=true');
    expect(await app.post('/ipc/invoke/remove?profile=true&timeout=200')).toMatchObject({
      detail: expect.stringContaining('Another request was recording'),
      mayHaveRun: false,
    });
    await openGate();
    expect(namesIn(await first)).not.toContain('removeNote');
    expect((await waiting).profile.gaps).toBeUndefined();
  });

  it('it ends after a timeout, which still says what ran, and when the caller hangs up', async () => {
    const late = await invoke('gate', 'timeout=1500');
    expect([late.reason, namesIn(late), await isWatchingMain()]).toEqual([
      'timeout',
      expect.arrayContaining(['beforeGate']),
      false,
    ]);
    const leaving = new AbortController();
    const left = invoke('gate', 'timeout=600000', { signal: leaving.signal }).catch(() => {});
    await waitingAtGate(2);
    expect(await isWatchingMain()).toBe(true);
    leaving.abort();
    await left;
    await expect.poll(isWatchingMain).toBe(false);
    expect((await app.post('/debug/profile', { ms: 1 })).ok).toBe(true);
    await app.inMain('gates.splice(0).forEach((open) => open())');
  });

  it('it goes with effects, and through the client', async () => {
    const client = await connect({ port: app.port });
    const { ran, effects } = await client.request('click', { selector: '#save', ran: true, effects: true });
    expect([ran.functions.length, effects.ipc.length]).toEqual([4, 1]);
    await expect(client.click({ selector: '#save', ran: true })).rejects.toThrow('{ ran: true, … }');
  });

  it('other windows are covered and named, also one that shares the process, and a new one is a gap', async () => {
    const opening = await app.post(`/test/execute?process=main&${RAN}`, {
      js: `require('./windows.cjs').openWindow()`,
    });
    expect(opening.ran.gaps).toEqual([`Window ${opening.data} loaded its page meanwhile, and is not covered.`]);
    await app.inPage(`window.child = open('index.html'); await new Promise((loaded) => (child.onload = loaded)); 0`);
    const others = (await app.get('/dev/windows')).data.map(({ id }) => id).slice(1);
    const js = `for (const page of require('electron').webContents.getAllWebContents())
      await page.executeJavaScript('document.getElementById("remove").click()')`;
    const { functions, gaps } = (await app.post(`/test/execute?process=main&${RAN}`, { js })).ran;
    const calls = functions.filter(({ name }) => name === 'onRemove');
    expect([calls.reduce((sum, { count }) => sum + count, 0), gaps]).toEqual([3, undefined]);
    expect(calls.map(({ window }) => window)).toContain(opening.data);
    await app.inMain(`for (const id of ${JSON.stringify(others)}) require('electron').webContents.fromId(id).close()`);
    await expect.poll(async () => (await app.get('/dev/windows')).data.length).toBe(1);
  });

  async function expectNoPause() {
    expect((await invoke('stop')).data).toBe('went on');
    await app.inPage(`document.title = ''`);
    expect(namesIn(await app.click('stops', RAN))).toEqual(['stopsInPage']);
    expect(await app.inPage('document.title')).toBe('went on');
  }

  it('a debugger statement stops nothing, and logpoints go on recording', async () => {
    await expectNoPause();
    for (const text of ['return text.trim', `void notes.sendNote`])
      await app.post('/debug/logpoints', { ...lineIn(text), expression: '1' });
    await expectNoPause();
    await expectSave(app);
    await app.click('save');
    await app.click('stops');
    expect((await app.invoke('stop')).data).toBe('went on');
    expect((await app.get('/debug/logpoints')).data.map(({ count }) => count)).toEqual([2, 2]);
    await app.http('DELETE', '/debug/logpoints');
  });

  it('an exception that a logpoint may have hidden is listed, or the reply says that it may be missing', async () => {
    await app.post('/debug/logpoints', { ...lineIn('main swallows'), expression: '1' });
    const { caught, gaps = [] } = (await app.click('save', RAN)).ran;
    await app.http('DELETE', '/debug/logpoints');
    expect(caught.length === 2 || gaps.some((gap) => gap.includes('logpoint'))).toBe(true);
  });

  it.each([
    ['a reload', 'reload()', 'another document'],
    ['a crash', 'forcefullyCrashRenderer()', 'Window 1 is not covered'],
  ])('%s in mid-request is named as a gap, and the next answer is whole', async (_name, method, gap) => {
    const asked = invoke('gate');
    await waitingAtGate(1);
    await app.inMain(`require('electron').webContents.fromId(1).${method}`);
    await expect.poll(() => app.inMain(`require('electron').webContents.fromId(1).isLoading()`)).toBe(false);
    await openGate();
    const reply = await asked;
    expect([namesIn(reply), reply.ran.gaps.join()]).toEqual([
      expect.arrayContaining(['beforeGate']),
      expect.stringContaining(gap),
    ]);
    await app.post('/control/reload');
    await expectSave(app);
  });

  it('a page that hangs is named as a gap, and can be rescued', async () => {
    const js = `void require('electron').webContents.fromId(1).executeJavaScript('for (;;);')`;
    const { ran } = await app.post(`/test/execute?process=main&${RAN}&timeout=1500`, { js });
    expect(ran.gaps).toEqual([expect.stringContaining('Window 1 is not covered')]);
    expect((await app.post('/control/reload')).ok).toBe(true);
    await expectSave(app);
  });

  it("a session's preload is covered, and said not to be once its file has changed", async () => {
    const filePath = `${app.folder}/shared.cjs`;
    await writeFile(filePath, `addEventListener('click', function inSessionPreload() {});`);
    const session = `require('electron').session.defaultSession`;
    await app.inMain(`${session}.registerPreloadScript(${JSON.stringify({ id: 'shared', type: 'frame', filePath })})`);
    await app.post('/control/reload');
    expect((await app.click('remove', RAN)).ran.functions).toContainEqual(
      expect.objectContaining({ name: 'inSessionPreload', at: `${filePath}:1` }),
    );
    await app.post('/control/reload');
    await writeFile(filePath, 'console.log(2)');
    expect((await app.click('remove', RAN)).ran.gaps).toEqual([expect.stringContaining('shared.cjs is not covered')]);
    await app.inMain(`${session}.unregisterPreloadScript('shared')`);
  });

  it('where Electron does not name the preload, the reply says that it is not covered', async () => {
    const page = `require('electron').webContents.fromId(1)`;
    await app.inMain(
      `void Object.defineProperty(${page}, '_getPreloadScript', { value: undefined, configurable: true })`,
    );
    const { gaps } = (await app.click('remove', RAN)).ran;
    await app.inMain(`delete ${page}._getPreloadScript`);
    expect(gaps).toEqual([expect.stringContaining("does not name a window's preload")]);
  });

  it('open DevTools keep their own pauses, and are left with none of ours', async () => {
    await openDevTools(app);
    expect(messagesIn(await app.click('save', RAN))).toEqual(
      expect.arrayContaining([expect.stringContaining('title'), expect.stringContaining('Milk')]),
    );
    await app.click('save');
    expect(await inDevTools(app, 'pageDebugger.isPaused()')).toBe(false);
    const stopped = app.click('stops', `${RAN}&timeout=1500`);
    await expect.poll(() => inDevTools(app, 'pageDebugger.isPaused()')).toBe(true);
    await stopped;
    expect(await inDevTools(app, 'pageDebugger.isPaused()')).toBe(true);
    await inDevTools(app, 'pageDebugger.resume()');
    expect(namesIn(await app.click('save', RAN))).toContain('onSave');
  });
});

it("a minified build with a preload that is not sandboxed has the source's names and lines", async () => {
  const app = await runNotesApp({ minify: true, webPreferences: { sandbox: false } }, onTestFinished);
  const { functions, caught } = (await app.click('save', RAN)).ran;
  expect(functions.map(({ at }) => at)).toEqual(
    ['function onSave', 'sendNote(text', 'function saveNote', 'function tidy'].map(app.at),
  );
  expect([functions.at(-1).name, caught.map(({ at }) => at)]).toEqual([
    'tidy',
    ['main swallows', 'page swallows'].map(app.at),
  ]);
});

it('a bundle with no source map is said to have none', async () => {
  const app = await runNotesApp({ sourcemap: false }, onTestFinished);
  const reply = await app.click('save', RAN);
  expect([namesIn(reply), reply.ran.gaps]).toEqual([
    expect.arrayContaining(['onSave', 'saveNote']),
    [expect.stringMatching(/No source map fits bundle\.cjs, page\.cjs/)],
  ]);
});

it("under Vite's dev server the places are in the files on disk, and its client is left out", async () => {
  const app = await runUnderDevServer('electron-vite', { watch: false }, onTestFinished);
  const js = `try { checkOut() } catch {} await api.invoke('price', 'tea')`;
  const { ran } = await app.post(`/test/execute?${RAN}`, { js });
  expect(ran.functions.map(({ at }) => at)).toEqual(
    ['const api', 'function checkOut', '// handler', 'function priceOf'].map((text) => placeIn(app.folder, text)),
  );
  expect([ran.caught, ran.gaps]).toEqual([
    [{ message: 'TypeError: No cart', at: placeIn(app.folder, 'page throws'), process: 'renderer' }],
    undefined,
  ]);
});

it('counts the top level of a module that loads meanwhile once', async () => {
  const app = await runApp({ files: { 'late.mjs': 'export const loadedAt = Date.now();' } });
  const js = `void require('./late.mjs')`;
  const { ran } = await app.post('/test/execute?ran=true', { js, process: 'main' });
  expect(ran.functions.filter(({ at }) => at.includes('late.mjs'))).toMatchObject([{ name: '(top level)', count: 1 }]);
});
