import { transform } from 'esbuild';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { buildApp, edit, placeIn, runBuiltApp, SOURCES } from '../support/editableApp.js';
import { forWholeFile } from '../support/launch.js';
import { plainMain, runApp } from '../support/run.js';

const MORE = {
  'src/main/index.ts': `${SOURCES['src/main/index.ts']}
import { Menu } from 'electron';
import { registerStateSource } from 'electron-dev-harness/main';
import { attempt } from 'retrier';

function caught(): unknown {
  try {
    return priceOf('gold');
  } catch (error) {
    return error;
  }
}
const pino = require(['pi', 'no'].join(''))({}, { write() {} });
process.on('uncaughtException', () => {});
ipcMain.handle('returned', () => ({ errors: [caught()] }));
ipcMain.handle('wrapped', () => Promise.reject(new Error('Wrapped', { cause: caught() })));
ipcMain.handle('retried', () => attempt(() => priceOf('gold'))); // retries
ipcMain.handle('logged', () => (console.error('Failed:', caught()), pino.error(caught()), (caught() as Error).stack));
ipcMain.handle('later', () => new Promise((resolve) => setTimeout(() => (setTimeout(resolve), priceOf('gold')))));
registerStateSource('shop', () => priceOf('gold'));
Object.assign(globalThis, { priceOf });
void app.whenReady().then(() => {
  const submenu = [{ label: 'Gold', click: () => priceOf('gold') }];
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: 'Shop', submenu }]));
});
`,
  'node_modules/retrier/index.js': `
    const inner = (work) => work();
    const middle = (work) => inner(work);
    exports.attempt = (work) => middle(work);`,
};

const linesOf = (stack) => stack.split('\n').map((line) => line.trim().replace(/:\d+(\)?)$/, '$1'));

describe.each([
  ['a map file', { sourcemap: true }],
  ['an inline map, minified', { sourcemap: 'inline', minify: true }],
])('with %s', (_name, build) => {
  const app = forWholeFile((onCleanUp) => runBuiltApp({ files: MORE, build }, onCleanUp));
  const at = (text) => placeIn(app.folder, text, { ...SOURCES, ...MORE });
  const from = (text) => expect.stringContaining(`${at(text)}:`);
  const logged = async (search) => (await app.logs(`search=${encodeURIComponent(search)}`)).at(-1);

  it("a handler's stack has the source's lines, and none of the harness's", async () => {
    const { stack } = (await app.invoke('price', 'gold')).meta.error;
    expect(linesOf(stack)).toEqual([
      'RangeError: No price for gold',
      expect.stringContaining(at('main throws')),
      expect.stringContaining(at('// handler')),
    ]);
  });

  it('a run of library frames is one line', async () => {
    const lines = linesOf((await app.invoke('retried')).meta.error.stack);
    const retries = expect.stringContaining(at('// retries'));
    expect(lines.slice(2)).toEqual([retries, '... 3 frames in retrier', retries]);
  });

  it('so is every other error of the main process in a reply', async () => {
    const stacks = [
      (await app.post('/ipc/invoke/returned?via=ipcRenderer')).data.errors[0].stack,
      (await app.invoke('wrapped')).meta.error.cause.stack,
      (await app.post('/ipc/batch', { calls: [{ channel: 'price', args: ['gold'] }] })).data[0].meta.error.stack,
      (await app.post('/test/execute?process=main', { js: `priceOf('gold')` })).meta.error.stack,
      (await app.post('/ui/menu', { path: ['Shop', 'Gold'] })).meta.error.stack,
      (await app.get('/dev/shop-state')).meta.error.stack,
      (await app.get('/dev/state-full')).errors.shop.meta.error.stack,
    ];
    expect(stacks).toEqual(stacks.map(() => from('main throws')));
    expect(stacks.join('\n')).not.toMatch(/dist.testing|out.main|node:inspector/);
  });

  it("the logs have the source's lines, while the app's own error and output keep theirs", async () => {
    const reply = await app.post('/ipc/invoke/logged?effects=true');
    expect(reply.effects.logs).toMatchObject([{ msg: from('main throws') }, { err: { stack: from('main throws') } }]);
    expect(reply.data).toMatch(/out.main.index\.js/);
    await app.printed(/Failed: RangeError.*\n.*out.main.index\.js/);
  });

  it('an uncaught error in the main process has its source line', async () => {
    expect((await app.invoke('later')).meta.errors).toMatchObject([{ source: 'main', at: at('main throws') }]);
    expect(await logged('Uncaught gold')).toMatchObject({ msg: from('main throws') });
  });

  it("a page's errors and log lines have theirs", async () => {
    const { meta, effects } = await app.post('/ui/click?effects=true', { selector: '#page' });
    expect(meta.errors).toMatchObject([{ source: 'renderer', at: at('page throws') }]);
    expect(effects.logs).toMatchObject([{ at: at('page logs') }, { at: at('page throws'), msg: from('page listens') }]);
    const { stack } = (await app.post('/test/execute', { js: '\ncheckOut()' })).meta.error;
    expect(linesOf(stack).slice(1)).toEqual([expect.stringContaining(at('page throws')), 'at <anonymous>:2']);
  });

  it("so have a sandboxed preload's, though its script has no name", async () => {
    const { meta, effects } = await app.post('/ui/click?effects=true', { selector: '#preload' });
    // Electron 41 tells the preload's world only that there was an error.
    expect(meta.errors.map((error) => error.at)).toEqual([
      meta.errors[0].message === 'Script error.' ? undefined : at('preload throws'),
    ]);
    expect(effects.logs).toMatchObject([{ at: at('preload throws') }]);
  });

  it('a preload that fails as it loads has its source line', async () => {
    await edit(app.folder, 'src/preload/index.ts', (text) => `${text}throw new Error('At load');`);
    await buildApp(app.folder, build);
    await app.post('/control/reload');
    await expect.poll(() => logged('preload failed')).toMatchObject({ msg: expect.stringContaining('index.ts:13:') });
  });
});

it("keeps the running code's line when a page's script has been rebuilt since it loaded", async () => {
  const app = await runBuiltApp({}, onTestFinished);
  await edit(app.folder, 'src/renderer/page.ts', (text) => `console.log(1);\nconsole.log(2);\n${text}`);
  await buildApp(app.folder);
  const { meta } = await app.post('/ui/click', { selector: '#page' });
  expect(meta.errors[0].at).toMatch(/out.renderer.page\.js:\d+$/);
});

it('maps code that was compiled as it loaded exactly once, whether or not the app maps its own stacks', async () => {
  const source = SOURCES['src/main/prices.ts'];
  const compiled = async (name) =>
    (await transform(source, { loader: 'ts', format: 'cjs', sourcemap: 'inline', sourcefile: name })).code;
  const app = await runApp({
    files: {
      'a.ts': source,
      'b.ts': source,
      'a.ts.out': await compiled('a.ts'),
      'b.ts.out': await compiled('b.ts'),
      ...plainMain(`
        require.extensions['.ts'] = (module, path) => module._compile(require('fs').readFileSync(path + '.out', 'utf8'), path);
        ipcMain.handle('price', (_event, file) => require(file).priceOf('gold'));
        await openWindow();`),
    },
  });
  expect((await app.invoke('price', './a.ts')).meta.error.stack).toContain(`${app.folder}/a.ts:8:`);
  await app.inMain('process.setSourceMapsEnabled(true)');
  const { meta } = await app.invoke('price', './b.ts');
  expect([meta.error.stack, meta.stale]).toEqual([expect.stringContaining(`${app.folder}/b.ts:8:`), undefined]);
  await edit(app.folder, 'b.ts', (text) => `${text}// more`);
  expect((await app.get('/health')).data.stale).toEqual(['b.ts']);
});

it("maps a script from the app's own server, and asks that server once", async () => {
  const app = await runBuiltApp({}, onTestFinished);
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    const file = join(app.folder, request.url);
    if (request.url.endsWith('.html')) response.setHeader('Content-Type', 'text/html');
    readFile(file).then(
      (content) => response.end(content),
      () => response.writeHead(404).end(),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/index.html`;
  await app.inMain(`require('electron').BrowserWindow.getAllWindows()[0].loadURL('${url}')`);
  for (let click = 0; click < 3; click++) {
    const { meta } = await app.post('/ui/click', { selector: '#page' });
    expect(meta.errors).toMatchObject([{ at: placeIn(app.folder, 'page throws') }]);
  }
  expect(asked.filter((path) => path.includes('page.js'))).toEqual([
    '/out/renderer/page.js',
    '/out/renderer/page.js',
    '/out/renderer/page.js.map',
  ]);
});
