// An app in TypeScript, with a library bundled into the same files, that is slow, swallows errors and leaks.
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { createPlainApp } from './appFolder.js';
import { bundle } from './bundledApp.js';
import { remove } from './launch.js';
import { runApp } from './run.js';

const SOURCES = {
  'node_modules/kit/index.js': `export function crunch(ms) {
  for (const end = Date.now() + ms; Date.now() < end; );
}
export function probe() {
  try {
    throw new Error('the library tries something');
  } catch {}
}
export function refuse() {
  throw new Error('the library refuses');
}
export function report(work) {
  try {
    work();
  } catch (error) {
    reportError(error);
  }
}
`,
  'src/main/index.ts': `import { ipcMain } from 'electron';
import { readFile } from 'node:fs/promises';
import { crunch, probe, refuse } from 'kit';
import { tidy } from './text';

type Note = { text: string };

ipcMain.handle('save', function saveNote(_event, note: Note) {
  probe();
  try {
    JSON.parse(note.text); // main swallows
  } catch {}
  return tidy(note.text);
});
ipcMain.handle('remove', function removeNote() {});
ipcMain.handle('fail', () => {
  throw new Error('the disk is full'); // handler throws
});
ipcMain.handle('rethrow', () => {
  try {
    refuse();
  } catch (error) {
    throw error;
  }
});
ipcMain.handle('throwObject', () => {
  throw { code: 7 };
});
ipcMain.on('failLater', () => {
  void Promise.reject(new Error('nobody handles this'));
});
ipcMain.handle('load', async function loadNotes() {
  try {
    await readFile('/no/such/notes.json'); // read fails
  } catch {}
  try {
    refuse(); // library throws
  } catch {}
  await Promise.reject({ status: 409 }).catch(() => {}); // object rejected
  try {
    throw new Error('bad login, password=hunter22'); // secret
  } catch {}
});
ipcMain.handle('stop', function hasDebuggerStatement() {
  debugger;
  return 'went on';
});
ipcMain.handle('storm', function storm() {
  for (let index = 0; index < 1000; index++) {
    try {
      throw new Error('again and again');
    } catch {}
  }
  return 'calm';
});
ipcMain.handle('lengths', function lengths() {
  return ['a'].map(function lengthOf(text) {
    return text.length;
  });
});

const gates: (() => void)[] = [];
function beforeGate() {}
function afterGate() {}
ipcMain.handle('gate', async () => {
  beforeGate();
  await new Promise<void>((open) => gates.push(open));
  afterGate();
});
Object.assign(globalThis, { gates });

function indexNotes(): void {
  crunch(300);
}
ipcMain.handle('index', function onIndex() {
  indexNotes();
});
function countWords(): void {
  for (const end = Date.now() + 150; Date.now() < end; );
}
ipcMain.handle('words', () => countWords());
ipcMain.handle('sleep', () => new Promise((resolve) => setTimeout(resolve, 300)));
ipcMain.handle('watch', () => {
  ipcMain.on('changed', () => {}); // main leaks
});
`,
  'src/main/text.ts': `export function tidy(text: string): string {
  return text.trim();
}
`,
  'src/preload/index.ts': `import { contextBridge, ipcRenderer } from 'electron';

const notes = {
  sendNote(text: string) {
    return ipcRenderer.invoke('save', { text });
  },
  call: (channel: string) => ipcRenderer.invoke(channel),
  subscribe(channel: string, listener: () => void) {
    const hear = () => listener();
    ipcRenderer.on(channel, hear); // preload adds
    return () => void ipcRenderer.off(channel, hear);
  },
};
if (process.contextIsolated) contextBridge.exposeInMainWorld('notes', notes);
else Object.assign(window, { notes });
`,
  'src/page/index.ts': `import { probe, report } from 'kit';

declare const notes: Record<string, (...args: unknown[]) => any>;
const on = (id: string, listener: () => unknown, type = 'click') =>
  document.getElementById(id)!.addEventListener(type, listener);

on('save', function onSave() {
  probe();
  try {
    (null as any).title; // page swallows
  } catch {}
  void notes.sendNote('Milk');
});
on('remove', function onRemove() {});
on('throws', () => {
  throw new Error('the listener broke');
});
on('reports', () =>
  report(() => {
    throw new Error('the framework reports this');
  }),
);
on('ignores', () => notes.call('fail').catch(() => {}));
on('passes', () => notes.call('fail'));
on('stops', function stopsInPage() {
  debugger;
  document.title = 'went on';
});
for (const type of ['keydown', 'input', 'mousedown']) {
  on('field', () => { try { throw new Error(type + ' failed'); } catch {} }, type);
}

function highlight(): void {
  for (const end = Date.now() + 300; Date.now() < end; ) /^(a+)+$/.test('aaaaaaaaaaaaaaaaaaab');
}
on('open', async function onOpen() {
  await notes.call('index');
  highlight();
});
on('list', () => {
  document.getElementById('rows')!.innerHTML = '<p style="outline: 1px dotted">A row of some words</p>'.repeat(2000);
});

const kept: unknown[] = [];
let unsubscribe = () => {};
let renders = 0;
function render(): void {
  notes.subscribe('notes:changed', () => {}); // page leaks
  notes.subscribe('reply:' + ++renders, () => {}); // new channels
  unsubscribe();
  unsubscribe = notes.subscribe('theme', () => {});
  kept.push(document.createElement('div'), new Array(100_000).fill(renders));
  void notes.call('watch');
}
on('render', render);
`,
};

const BUTTONS = ['save', 'remove', 'throws', 'reports', 'ignores', 'passes', 'stops', 'open', 'list', 'render'];

/** The file and the line of the source that holds this text. */
export function lineIn(text) {
  const [file, source] = Object.entries(SOURCES).find(([, code]) => code.includes(text));
  return { file, line: source.split('\n').findIndex((line) => line.includes(text)) + 1 };
}

/** `at` gives the `path:line` of a text in the source, and `click` presses a button with these options. */
export async function runNotesApp({ webPreferences = {}, ...options }, onCleanUp) {
  const created = await createPlainApp({
    ...SOURCES,
    'main.cjs': `require('./handlers.cjs'); require('./bundle.cjs');
      require('./windows.cjs').openWindow({ webPreferences: ${JSON.stringify(webPreferences)} });`,
    'index.html': `<!doctype html>${BUTTONS.map((id) => `<button id="${id}">${id}</button>`).join('')}
      <input id="field"><div id="rows"></div><script src="page.cjs"></script>`,
  });
  onCleanUp(() => remove(created));
  const folder = await realpath(created);
  await bundle(folder, {
    entryPoints: { bundle: 'src/main/index.ts', page: 'src/page/index.ts', preload: 'src/preload/index.ts' },
    external: ['electron', 'node:*'],
    ...options,
  });
  const app = await runApp({ folder }, onCleanUp);
  return {
    ...app,
    at: (text) => `${join(folder, lineIn(text).file)}:${lineIn(text).line}`,
    click: (id, query = '') => app.post(`/ui/click?${query}`, { selector: `#${id}` }),
  };
}

/** Opens the first window's DevTools, and waits until their debugger is on. */
export function openDevTools(app) {
  return app.inMain(`
    var page = require('electron').webContents.fromId(1);
    page.openDevTools({ mode: 'detach' });
    await require('node:events').once(page, 'devtools-opened');
    await page.devToolsWebContents.executeJavaScript(\`import('./core/sdk/sdk.js').then(async (sdk) => {
      const models = () => sdk.TargetManager.TargetManager.instance().models(sdk.DebuggerModel.DebuggerModel);
      while (!models()[0]?.scripts().length) await new Promise((resolve) => setTimeout(resolve, 20));
      window.pageDebugger = models()[0];
    })\`)`);
}

export const inDevTools = (app, js) =>
  app.inMain(`require('electron').webContents.fromId(1).devToolsWebContents.executeJavaScript(${JSON.stringify(js)})`);
