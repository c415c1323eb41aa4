import { build } from 'esbuild';
import { readFile, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createPlainApp } from '../support/appFolder.js';
import { launch, remove } from '../support/launch.js';
import { electronOn, plainMain, runApp, sharedRun } from '../support/run.js';

const entryIn = async (app, channel, type) =>
  (await app.get(`/ipc/channels?search=${channel}`)).channels.find(
    (entry) => entry.channel === channel && (!type || entry.type === type),
  );

/** As `source` should give the line that holds this text. */
async function placeOf(folder, file, text) {
  const lines = (await readFile(join(folder, file), 'utf8')).split('\n');
  return `${join(folder, file)}:${lines.findIndex((line) => line.includes(text)) + 1}`;
}

describe('under run', () => {
  const app = sharedRun({
    files: {
      ...plainMain(`
        plain.window = await openWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false, preload: '' } });
        require('./more.cjs');`),
      'more.cjs': `
        const { ipcMain, webContents } = require('electron');
        const page = (plain.page = webContents.fromId(plain.window));
        ipcMain.handleOnce('once-invoke', () => 'only');
        ipcMain.once('once-send', () => plain.notes.push('once'));
        page.ipc.handle('page-invoke', () => 'own');
        page.ipc.prependListener('page-send', () => {});
        plain.listener = () => {};
        ipcMain.on('removable', plain.listener);
        ipcMain.addListener('removable', () => 'second');
        ipcMain.on('sync', (event, value) => (event.returnValue = value * 2));
        ipcMain.on('port', ({ ports: [port] }) => port.postMessage('through the port'));
        ipcMain.on('ask', (event) => event.reply('replied', { at: new Date() }));
        ipcMain.handle('mutates', (_event, input) => void (input.added = 1));
        const register = (name) => ipcMain.handle(name, () => name);
        register('helped-a');
        register('helped-b');
        require('typed-ipc').handle('by-dependency');
        require('electron-dev-harness/main').defineHandler({ channel: 'defined', handler() {} });
        require('electron-dev-harness/main').instrumentedOn('wrapped', () => {});
        ipcMain.handle('typed', () => {});
        ipcMain.handle('guessed', (_event, id) => id.toFixed());`,
      'node_modules/typed-ipc/index.js': `exports.handle = (name) => require('electron').ipcMain.handle(name, () => {});`,
    },
  });
  const entry = (...name) => entryIn(app, ...name);
  const inPage = (js) => app.inPage(`var { ipcRenderer } = require('electron'); ${js}`);
  const place = (text) => placeOf(app.folder, 'more.cjs', text);

  it.each(['once-invoke', 'once-send', 'page-invoke', 'page-send', 'removable', 'by-dependency', 'defined', 'wrapped'])(
    "gives the app's own line for %s",
    async (channel) => {
      await expect.poll(() => entry(channel)).toMatchObject({ hasHandler: true, source: await place(`'${channel}'`) });
      expect(await entry(channel)).not.toHaveProperty('calledFrom');
    },
  );

  it('adds the caller of a helper that registers several channels', async () => {
    for (const channel of ['helped-a', 'helped-b']) {
      expect(await entry(channel)).toMatchObject({
        source: await place('const register'),
        calledFrom: await place(channel),
      });
    }
  });

  it("leaves out Electron's channels and the harness's own, and keeps them from the app", async () => {
    await app.inMain(`void plain.page.on('ipc-message', (_event, channel) => plain.notes.push(channel))`);
    await app.post('/control/reload');
    await app.invoke('echo');
    const names = (await app.get('/ipc/channels')).channels.map(({ channel }) => channel);
    expect(names.filter((name) => /harness|^error$|[A-Z]/.test(name))).toEqual([]);
    expect(Object.keys((await app.get('/ipc/stats')).handlers)).toEqual(['echo']);
    expect(await app.inMain(`plain.page.removeAllListeners('ipc-message'); plain.notes`)).toEqual([]);
    expect(await inPage('ipcRenderer.eventNames()')).toEqual([]);
  });

  it('counts an invoke and a send channel of one name apart, and adds them up in the stats', async () => {
    await app.inMain(`require('electron').ipcMain.on('files:read', () => {}) && 0`);
    await Promise.all([
      app.invoke('files:read', ''),
      app.invoke('files:read', 'a'),
      app.post('/ipc/send/files:read', 1),
    ]);
    expect((await app.get('/ipc/channels?search=files:read')).channels).toMatchObject([
      { type: 'invoke', observedArgs: '[string]', stats: { calls: 2, errors: 1 } },
      { type: 'send', observedArgs: '[number]', stats: { calls: 1, errors: 0, lastError: null } },
    ]);
    expect((await app.get('/ipc/stats')).handlers['files:read']).toMatchObject({
      calls: 3,
      errors: 1,
      lastError: 'The path is empty.',
    });
  });

  it('follows handleOnce and once to their end', async () => {
    expect((await app.invoke('once-invoke')).data).toBe('only');
    expect((await app.post('/ipc/send/once-send')).ok).toBe(true);
    expect([await entry('once-invoke'), await entry('once-send')]).toEqual([undefined, undefined]);
  });

  it('leaves the app its own listeners to find and to remove', async () => {
    const ipc = (js) => app.inMain(`require('electron').ipcMain.${js}`);
    expect(await ipc(`listeners('removable')[0] === plain.listener`)).toBe(true);
    expect(await ipc(`removeListener('removable', plain.listener).listenerCount('removable')`)).toBe(1);
    expect((await entry('removable')).source).toBe(await place(`'second'`));
    await ipc(`removeAllListeners('removable') && 0`);
    await ipc(`removeHandler('helped-b')`);
    expect([await entry('removable'), await entry('helped-b')]).toEqual([undefined, undefined]);
  });

  it('lets sendSync and message ports work, and counts them', async () => {
    expect(await inPage(`ipcRenderer.sendSync('sync', 21)`)).toBe(42);
    const throughPort = `new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      ipcRenderer.postMessage('port', { id: 1 }, [port2]);
    })`;
    expect(await inPage(throughPort)).toBe('through the port');
    expect(await entry('port')).toMatchObject({ observedArgs: '[{ id: number }]', stats: { calls: 1 } });
    expect((await app.post('/ipc/send/sync', 2)).data).toEqual({ received: true, returnValue: 4 });
  });

  it('names the window that has a handler of its own, and forgets that with the window', async () => {
    const other = await app.open('openWindow');
    await app.inMain(`require('electron').webContents.fromId(${other}).ipc.handle('theirs', () => 'theirs')`);
    expect((await entry('theirs')).windows).toEqual([other]);
    expect(await app.invoke('theirs')).toMatchObject({
      reason: 'no-handler',
      recovery: expect.stringContaining(`?window=${other}`),
    });
    expect((await app.post(`/ipc/invoke/theirs?window=${other}`)).data).toBe('theirs');
    await app.inMain(`require('electron').webContents.fromId(${other}).close()`);
    await expect.poll(() => entry('theirs')).toBeUndefined();
  });

  it('lists pushes once they are seen, and runs none of their getters a second time', async () => {
    expect(await entry('replied')).toBeUndefined();
    await app.post('/ipc/send/ask');
    expect(await entry('replied')).toMatchObject({
      type: 'receive',
      source: await place(`'replied'`),
      observedArgs: '[{ at: Date }]',
      stats: { calls: 1 },
    });
    const push = `var reads = 0; plain.page.send('sent', { get n() { return ++reads; } }); plain.page.mainFrame.postMessage('posted', 1, []); reads`;
    expect(await app.inMain(push)).toBe(1);
    expect([(await entry('sent')).observedArgs, (await entry('posted')).observedArgs]).toEqual([
      '[{ n: unknown }]',
      '[number]',
    ]);
  });

  it("shows the types of the UI's arguments as they were sent, and no value", async () => {
    await inPage(`await ipcRenderer.invoke('typed', 'hunter2', { id: 7, by: { 'ann@example.com': true } });
      await ipcRenderer.invoke('typed', null, { id: 8, tags: ['x'], by: {} }, new Uint8Array(1));
      await ipcRenderer.invoke('mutates', {})`);
    expect((await entry('typed')).observedArgs).toBe(
      '[string | null, { id: number, by: Record<string, boolean>, tags?: string[] }, Uint8Array?]',
    );
    expect((await entry('mutates')).observedArgs).toBe('[{}]');
  });

  it('sees another type at the end of a burst', async () => {
    await inPage(
      `for (let n = 0; n < 500; n++) ipcRenderer.send('page-send', n); ipcRenderer.send('page-send', 'last')`,
    );
    await expect
      .poll(() => entry('page-send'))
      .toMatchObject({ observedArgs: '[number | string]', stats: { calls: 501 } });
  });

  it("takes a caller's guess only if it worked, and only until the UI has called", async () => {
    const observed = async () => (await entry('guessed')).observedArgs;
    await app.invoke('guessed', 'wrong');
    await inPage(`ipcRenderer.invoke('guessed', 'wrong in code').catch(() => {})`);
    expect(await observed()).toBe(null);
    await app.invoke('guessed', 1, 'spare');
    expect(await observed()).toBe('[number, string]');
    await inPage(`void setTimeout(() => ipcRenderer.invoke('guessed', 1))`);
    await expect.poll(observed).toBe('[number]');
  });

  it('keeps the pushes that are in use when an app makes up names, and counts the rest', async () => {
    await app.inMain(`for (let n = 0; n < 3000; n++) { plain.page.send('reply-' + n); plain.page.send('steady'); }`);
    const { receive, dropped } = await app.get('/ipc/channels?type=receive');
    expect([receive <= 1000, dropped >= 2000, (await entry('steady')).stats.calls]).toEqual([true, true, 3000]);
  });
});

describe('source maps', () => {
  const SOURCE = `import { ipcMain } from 'electron';
    interface Padding {
      that: 'moves the lines';
    }
    ipcMain.handle('mapped', (): Padding | undefined => undefined);`;

  async function bundled(options) {
    const folder = await createPlainApp({
      'src/my handlers #1.ts': SOURCE,
      'src/main.ts': `import './my handlers #1';`,
      'main.cjs': `Error.prepareStackTrace = () => 'the app formats its own'; require('./out/main.js'); require('./windows.cjs').openWindow();`,
    });
    onTestFinished(() => remove(folder));
    await build({
      absWorkingDir: folder,
      entryPoints: ['src/main.ts'],
      outdir: 'out',
      bundle: true,
      platform: 'node',
      external: ['electron'],
      ...options,
    });
    return folder;
  }

  it.each([{ sourcemap: true, minify: true }, { sourcemap: 'inline' }])(
    'lead to the TypeScript, with %j',
    async (options) => {
      const folder = await bundled(options);
      const app = await runApp({ folder });
      expect((await entryIn(app, 'mapped')).source).toBe(`${folder}/src/my handlers #1.ts:5`);
      expect(await app.inMain('[new Error().stack, Error.stackTraceLimit]')).toEqual(['the app formats its own', 10]);
    },
  );

  it.each([
    ['is missing', (path) => remove(path)],
    ['is from a later build', (path) => utimes(path, new Date(), new Date())],
  ])('give way to the running code if the map %s', async (_name, spoil) => {
    const folder = await bundled({ sourcemap: true });
    // The first request reads the map, and that is kept.
    const app = await runApp({ folder, waitFor: 'server' });
    await spoil(join(folder, 'out/main.js.map'));
    expect((await entryIn(app, 'mapped')).source).toBe(await placeOf(folder, 'out/main.js', 'mapped'));
  });

  it("follow webpack's names to the project, past its own code and a dependency's", async () => {
    const sources = ['./node_modules/lib/index.js', 'webpack/bootstrap', './handlers.cjs'].map(
      (path) => `webpack://plain/${path}`,
    );
    const app = await runApp({
      files: {
        'main.cjs': `require('./bundle.js'); require('./windows.cjs').openWindow();`,
        'node_modules/lib/index.js': '',
        'bundle.js': `const lib = () => { require('electron').ipcMain.handle('mapped', () => {}); };
          const load = () => { lib(); };
          load();
          //# sourceMappingURL=bundle.js.map`,
        // Each line maps to the first of the next source.
        'bundle.js.map': { version: 3, sources, names: [], mappings: 'AAAA;ACAA;ACAA' },
      },
    });
    expect((await entryIn(app, 'mapped')).source).toBe(`${app.folder}/handlers.cjs:1`);
  });

  it('are found for code that was compiled in memory', async () => {
    const folder = await bundled({ sourcemap: 'inline' });
    const compiled = JSON.stringify(await readFile(join(folder, 'out/main.js'), 'utf8'));
    const app = await runApp({
      files: {
        'lib/main.ts': 'Not what runs.',
        ...plainMain(
          `require.extensions['.ts'] = (module, path) => module._compile(${compiled}, path); require('./lib/main.ts'); await openWindow();`,
        ),
      },
    });
    expect((await entryIn(app, 'mapped')).source).toBe(`${app.folder}/src/my handlers #1.ts:5`);
  });
});

describe('with one line in place of run', () => {
  const ONE_LINE = `require('electron-dev-harness/testing').startTestingServer()`;
  const start = async (body) => {
    const files = {
      'preload.cjs': '',
      'main.cjs': `const { ipcMain } = require('electron');\nconst { openWindow } = require('./windows.cjs');\n${body}`,
    };
    return launch({ files, waitFor: 'server' });
  };

  it('finds the same, with no source for what came before it', async () => {
    const app = await start(
      `ipcMain.handle('early', () => 1);\n${ONE_LINE};\nipcMain.on('late', () => {});\nopenWindow();`,
    );
    expect(await app.invoke('early')).toMatchObject({ data: 1, meta: { via: 'ipcRenderer' } });
    expect((await app.get('/ipc/channels')).channels).toMatchObject([
      { channel: 'early', source: null, observedArgs: '[]', stats: { calls: 1 } },
      { channel: 'late', source: `${app.folder}/main.cjs:5` },
    ]);
  });

  it('asks for a reload of a page that loaded first, and does not do it unasked', async () => {
    const app = await start(`ipcMain.handle('early', () => 1);\nopenWindow().then(() => ${ONE_LINE});`);
    await app.inPage('window.unsaved = true');
    const needsReload = { reason: 'needs-reload', recovery: expect.stringContaining('/control/reload') };
    expect(await app.invoke('early')).toMatchObject({ ...needsReload, status: 503, mayHaveRun: false });
    expect(await app.get('/bridge')).toMatchObject(needsReload);
    expect((await app.get('/health')).data.notReady).toMatchObject(needsReload);
    expect(await app.inPage('window.unsaved')).toBe(true);
    await app.post('/control/reload');
    expect((await app.invoke('early')).data).toBe(1);
  });
});

it('takes a main file in place of a folder', async () => {
  const app = await runApp({ command: () => electronOn('main.cjs') });
  expect((await entryIn(app, 'echo')).source).toBe(await placeOf(app.folder, 'handlers.cjs', `'echo'`));
});
