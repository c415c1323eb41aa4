import { build } from 'esbuild';
import { createPlainApp } from './appFolder.js';
import { remove } from './launch.js';
import { runApp } from './run.js';

const SOURCES = {
  'src/main.ts': `import { ipcMain } from 'electron';
import { defineHandler, instrumentedOn } from 'electron-dev-harness/main';
import { withTax } from './shared/tax';

interface Item {
  price: number;
}
const cache = new Map<string, number>([['a', 1]]);
const session = { user: 'ann', accessToken: 'tok' };

ipcMain.handle('total', (_event, items: Item[]) => {
  const sum = items.reduce((all, item) => all + item.price, 0);
  // A comment, with no code.

  const total = withTax(sum);
  return total; // main
});
ipcMain.handle('double', (_event, n: number) => n * 2); // one line
ipcMain.handle('loop', () => {
  type Sum = number;
  let sum: Sum = 0;
  for (let step = 0; step < 1e6; step++) {
    sum += step; // hot
  }
  debugger;
  return sum;
});
function counter(label: string) {
  let calls = 0;
  return () => [label, ++calls, cache.size, session.user];
}
ipcMain.handle('plain', counter('plain'));
ipcMain.handle('bound', counter('bound').bind(null));
ipcMain.handleOnce('once', counter('once'));
ipcMain.once('heard', counter('heard'));
defineHandler({ channel: 'defined', handler: counter('defined') });
instrumentedOn('wrapped', counter('wrapped'));
`,
  'src/shared/tax.ts': `export function withTax(net: number): number {
  const gross = net * 2;
  return gross; // shared
}
`,
  'src/page/index.ts': `import { withTax } from '../shared/tax';

type Name = string;
const greeted: Name[] = [];
function greet(name: Name): string {
  const greeting = 'Hello, ' + name;
  debugger;
  greeted.push(name); // page
  return greeting;
}
function spin(): void {
  while (true) greeted.length; // stuck
}
greet('at load');
Object.assign(window, { greet, spin, withTax });
`,
  'src/preload/index.ts': `import { contextBridge } from 'electron';

contextBridge.exposeInMainWorld('tools', {
  shout(text: string) {
    const loud = text.toUpperCase();
    return loud; // preload
  },
});
`,
};

/** The number of the line of the TypeScript that holds this text, and its file. */
export function lineWith(text) {
  const [file, source] = Object.entries(SOURCES).find(([, code]) => code.includes(text));
  return { file, line: source.split('\n').findIndex((line) => line.includes(text)) + 1 };
}

export function bundle(folder, options) {
  return build({
    absWorkingDir: folder,
    entryPoints: { bundle: 'src/main.ts', page: 'src/page/index.ts', preload: 'src/preload/index.ts' },
    outdir: '.',
    outExtension: { '.js': '.cjs' },
    allowOverwrite: true,
    bundle: true,
    format: 'iife',
    external: ['electron', 'electron-dev-harness'],
    sourcemap: true,
    ...options,
  });
}

/** The plain app, with a main, a page and a sandboxed preload that are bundled from TypeScript. */
export async function runBundledApp(options, onCleanUp) {
  const folder = await createPlainApp({
    ...SOURCES,
    'main.cjs': `require('./handlers.cjs'); require('./bundle.cjs'); require('./windows.cjs').openWindow();`,
    'index.html': `<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src 'self'"><script src="page.cjs"></script>`,
  });
  onCleanUp(() => remove(folder));
  await bundle(folder, options?.build);
  return runApp({ folder, ...options }, onCleanUp);
}
