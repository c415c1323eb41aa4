import { build } from 'esbuild';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createPlainApp } from './appFolder.js';
import { remove } from './launch.js';
import { runApp } from './run.js';

/** Each has types above the lines that throw, so that a line of the running code is never the source's by chance. */
export const SOURCES = {
  'src/main/index.ts': `import { app, BrowserWindow, ipcMain } from 'electron';
import { join } from 'node:path';
import { priceOf } from './prices';

ipcMain.handle('price', (_event, item: string) => priceOf(item)); // handler

void app.whenReady().then(() => {
  const window = new BrowserWindow({ webPreferences: { preload: join(__dirname, '../preload/index.js') } });
  const url = process.env.ELECTRON_RENDERER_URL ?? process.env.VITE_DEV_SERVER_URL;
  void (url ? window.loadURL(url) : window.loadFile(join(__dirname, '../../index.html')));
});
`,
  'src/main/prices.ts': `interface Prices {
  [item: string]: number;
}

const PRICES: Prices = { tea: 3 };

export function priceOf(item: string): number {
  if (!(item in PRICES)) throw new RangeError('No price for ' + item); // main throws
  return PRICES[item];
}
`,
  'src/preload/index.ts': `import { contextBridge, ipcRenderer } from 'electron';

interface Api {
  invoke(channel: string, ...args: unknown[]): Promise<unknown>;
}

const api: Api = { invoke: (channel, ...args) => ipcRenderer.invoke(channel, ...args) };
contextBridge.exposeInMainWorld('api', api);
contextBridge.exposeInMainWorld('edition', 'first');
addEventListener('click', ({ target }) => {
  if ((target as Element).id === 'preload') throw new Error('Not in the preload'); // preload throws
});
`,
  'src/renderer/page.ts': `interface Cart {
  items: string[];
  total: number;
}

function checkOut(cart?: Cart): number {
  console.log('Checking out'); // page logs
  if (!cart) throw new TypeError('No cart'); // page throws
  return cart.total;
}

document.querySelector('#page')?.addEventListener('click', () => checkOut()); // page listens
Object.assign(window, { checkOut });
`,
};

export const BUTTONS = '<!doctype html><button id="page">Page</button><button id="preload">Preload</button>';

/** The place of the line that holds this text, as `path:line`. */
export function placeIn(folder, text, sources = SOURCES) {
  const [file, source] = Object.entries(sources).find(([, code]) => code.includes(text));
  return `${join(folder, file)}:${source.split('\n').findIndex((line) => line.includes(text)) + 1}`;
}

export async function edit(folder, file, change) {
  const path = join(folder, file);
  await writeFile(path, change(await readFile(path, 'utf8')));
}

export function buildApp(folder, options) {
  return build({
    absWorkingDir: folder,
    entryPoints: ['src/main/index.ts', 'src/preload/index.ts', 'src/renderer/page.ts'],
    outdir: 'out',
    bundle: true,
    platform: 'node',
    external: ['electron', 'electron-dev-harness'],
    sourcemap: true,
    ...options,
  });
}

/** An app in TypeScript that esbuild has built once. Nothing watches its files. */
export async function runBuiltApp({ files, build: options, ...others } = {}, onCleanUp) {
  const folder = await createPlainApp({
    ...SOURCES,
    'package.json': { name: 'shop', main: 'out/main/index.js' },
    'index.html': `${BUTTONS}<script src="out/renderer/page.js"></script>`,
    ...files,
  });
  onCleanUp(() => remove(folder));
  await buildApp(folder, options);
  return runApp({ folder, ...others }, onCleanUp);
}
