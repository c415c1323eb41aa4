// One TypeScript main, built by each tool and loaded side by side in one app. Each build's channels begin with its name.
import { build as esbuild } from 'esbuild';
import { join } from 'node:path';
import ts from 'typescript';
import { build as vite } from 'vite';
import { createPlainApp, writeFiles } from './appFolder.js';
import { remove } from './launch.js';
import { runApp } from './run.js';

const SOURCES = {
  'tsconfig.json': `{
  // With a comment, as these often have.
  "compilerOptions": { "paths": { "@model/*": ["./model/*"] } },
}`,
  'model/index.ts': `export * from './note';
export type { Colour as Tint } from './colour';`,
  'model/colour.ts': `export type Colour =
  | 'red'
  | 'green';`,
  'model/note.ts': `import type { Tint } from './index.js';

interface Stamped {
  at?: Date
}
export interface Draft extends Stamped {
  /** What it says. */
  text: string
  tint: Tint // Not shown yet.
}`,
  'constants.ts': `export const store = { of: 'constants' };
const library = [${Array.from({ length: 300 }, (_, index) => `() => CONSTANT_${index}`)}];
${Array.from({ length: 300 }, (_, index) => `const CONSTANT_${index} = ['${'x'.repeat(200)}'];`).join('\n')}
Object.assign(globalThis, { library, readOther: () => store });`,
  'notes.ts': `import type { Draft } from '@model/index';

export const store = { of: 'notes', drafts: [] as Draft[] };
const history: string[] = [];

/**
 * Saves a note,
 * and counts them.
 *
 * This paragraph is detail.
 * @param draft The note.
 */
export function saveNote(_event: unknown, draft: Draft, { force = false }: { force?: boolean } = {}) {
  return force ? 0 : store.drafts.push(draft);
}

/** Removes a note. */
export function removeNote(key: number) {
  return history.push('removed ' + key);
}

export class Tabs {
  open = ['first'];
  /** Closes a tab. */
  close(_event: unknown, index: number) {
    return this.open[index];
  }
  move(from: number, to: number) {
    return [from, to];
  }
  register(handle: (name: string, fn: (...args: any[]) => unknown) => void) {
    handle('BUILD:move', (_event, ...args: [any, any]) => this.move(...args));
  }
}`,
  'wrappers.ts': `import { ipcMain } from 'electron';

type Any = (...args: any[]) => any;
const seen: unknown[] = [];
function log(message: string, ...more: unknown[]) {
  seen.push(message, more);
}

/** Catches errors. */
export function withErrors(fn: Any) {
  return async (...args: [string]) => {
    log(...args);
    try {
      return await fn(...args);
    } catch (error) {
      return String(error);
    }
  };
}

export function register(name: string, fn: Any) {
  // The page has no use for the event.
  ipcMain.handle(name, (_event, ...args) => fn(...args));
}

export function registerOne<Input>(name: string, handler: (input: Input) => unknown) {
  ipcMain.handle(name, async (_event, payload: Input) => {
    const data = await handler(payload);
    return { data };
  });
}

export const withTicket = (fn: Any) => (event: unknown, ticket: string, ...args: unknown[]) => ticket && fn(event, ...args);
export const either = (one: Any, other: Any) => (...args: unknown[]) => (seen.length ? one(...args) : other(...args));
export const shifting = (fn: Any) => (...args: unknown[]) => (args.shift(), fn(...args));`,
  'main.ts': `import { ipcMain } from 'electron';
import './constants';
import { removeNote, saveNote, store, Tabs } from './notes';
import { either, register, registerOne, shifting, withErrors, withTicket } from './wrappers';

const settings = { theme: 'dark', apiKey: 'k3y' };
let visits = 0;

// Finds notes by their words.
ipcMain.handle('BUILD:find', async (_event, words: string[], limit = 10) => {
  const found = store.drafts.filter(({ text }) => words.includes(text));
  visits += found.length + 1;
  return [found.slice(0, limit), found.length, settings.theme, visits]; // found
});
ipcMain.handle('BUILD:save', saveNote);
ipcMain.handle('BUILD:guarded', withErrors(withErrors(saveNote)));
ipcMain.handleOnce('BUILD:once', saveNote);
ipcMain.handle('BUILD:ticket', withTicket(saveNote));
ipcMain.handle('BUILD:remove', (_event, id) => removeNote(id));

// Renames a note.
register('BUILD:rename', (id: number, title?: string) => [id, title]);
registerOne('BUILD:tag', ({ id, tags }: { id: number; tags: string[] }) => [id, tags]);

const tabs = new Tabs();
ipcMain.handle('BUILD:close', tabs.close.bind(tabs));
ipcMain.handle('BUILD:preset', ((kind: string, _event: unknown, size: number) => kind + size).bind(null, 'wide'));
tabs.register((name, fn) => ipcMain.handle(name, fn));

const table: Record<string, (...args: any[]) => unknown> = {
  /** Pins a note. */
  pin(id: number, isPinned: boolean) {
    return [id, isPinned];
  },
};
// Registers the whole table.
for (const name of Object.keys(table)) ipcMain.handle('BUILD:' + name, (_event, ...args) => table[name](...args));

// ---- Account ----
ipcMain.on('BUILD:login', (_event, user: string, password: string, token = 'hunter22') => {
  settings.apiKey = user + password + token;
});
ipcMain.handle('BUILD:either', either((_event, a: string) => a, (_event, b: number) => b));
ipcMain.handle('BUILD:shifting', shifting((id: number) => id));

function withWindow(getWindow: (id: number) => { title: string }) {
  // Reads a title.
  ipcMain.handle('BUILD:title', (_event, window: number) => getWindow(window).title);
}
withWindow((index) => ({ title: 'Window ' + index }));
// Counts the visits.
ipcMain.handle('BUILD:visits', () => visits);
ipcMain.handle('BUILD:double', (_event, amount: number) => {
  return amount * 2; // alone
});`,
};

const withEsbuild = (options) => (folder) =>
  esbuild({
    absWorkingDir: folder,
    entryPoints: ['main.ts'],
    outfile: 'out/main.js',
    bundle: true,
    platform: 'node',
    external: ['electron'],
    sourcemap: true,
    ...options,
  });

const withVite = (minify) => (root) =>
  vite({
    root,
    configFile: false,
    logLevel: 'error',
    build: {
      ssr: 'main.ts',
      outDir: 'out',
      sourcemap: true,
      minify,
      rollupOptions: { external: ['electron'], output: { format: 'cjs', entryFileNames: 'main.js' } },
    },
  });

/** A file for each module, and maps with no text in them. */
async function withTsc(folder, sources) {
  const compilerOptions = { module: 'commonjs', target: 'es2022', sourceMap: true, sourceRoot: '..' };
  for (const [fileName, text] of Object.entries(sources).filter(([name]) => /^\w+\.ts$/.test(name))) {
    const { outputText, sourceMapText } = ts.transpileModule(text, { fileName, compilerOptions });
    const output = `out/${fileName.replace('.ts', '.js')}`;
    await writeFiles(folder, { [output]: outputText, [`${output}.map`]: sourceMapText });
  }
}

const BUILDS = {
  esbuild: withEsbuild({}),
  minified: withEsbuild({ minify: true }),
  vite: withVite(false),
  viteMinified: withVite(true),
  tsc: withTsc,
  unmapped: withEsbuild({ sourcemap: false }),
};

export const MAPPED_BUILDS = Object.keys(BUILDS).filter((name) => name !== 'unmapped');

/** The file of a build that holds this text, and the number of that line. */
export function placeIn(build, text) {
  const [file, source] = Object.entries(SOURCES).find(([, code]) => code.includes(text));
  return { file: `${build}/${file}`, line: source.split('\n').findIndex((line) => line.includes(text)) + 1 };
}

export async function runManyBuilds(files, onCleanUp) {
  const loads = Object.keys(BUILDS).map((name) => `require('./${name}/out/main.js');`);
  const folder = await createPlainApp({
    'main.cjs': `require('./handlers.cjs'); ${loads.join('')} require('./windows.cjs').openWindow();`,
    ...files,
  });
  onCleanUp(() => remove(folder));
  for (const [name, build] of Object.entries(BUILDS)) {
    const own = Object.entries(SOURCES).map(([file, text]) => [file, text.replaceAll('BUILD:', `${name}:`)]);
    await writeFiles(join(folder, name), Object.fromEntries(own));
    await build(join(folder, name), Object.fromEntries(own));
  }
  return runApp({ folder }, onCleanUp);
}
