// An app that knows nothing of the harness. It takes its orders on stdin, which no fault of the harness can touch.
const { app, BrowserWindow, ipcMain, webContents } = require('electron');
const { Socket } = require('node:net');
const { join } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { createInterface } = require('node:readline');
const { setTimeout: delay } = require('node:timers/promises');
const { queryObjects } = require('node:v8');

/** How often the handler ran for each number. It is allocated whole, so that it does not grow the heap. */
const runs = new Uint8Array(Number(process.env.SOAK_NUMBERS ?? 0));
const warnings = [];
let window;

ipcMain.handle('work', async (_event, { number, ms, fails }) => {
  runs[number]++;
  if (ms) await delay(ms);
  if (fails) return { ok: false, code: 'CONFLICT', detail: String(number) };
  return { number };
});
ipcMain.on('note', (_event, { number }) => runs[number]++);
ipcMain.handle('hold', () => new Promise(() => {}));
process.on('warning', ({ name, message }) => name === 'MaxListenersExceededWarning' && warnings.push(message));
process.on('uncaughtException', (error) => warnings.push(error.stack));
app.on('window-all-closed', () => {});

const load = (work) => work.catch(() => {});
const loadHome = () => load(window.loadFile(join(__dirname, 'index.html')));
const inPage = (script) => window.webContents.mainFrame.executeJavaScript(script);

async function open() {
  window = new BrowserWindow({ webPreferences: { preload: join(__dirname, 'preload.cjs') } });
  await loadHome();
}

const FLOODS = {
  mainLogs: (index) => console.log('flood', index, { some: 'fields' }),
  pushes: (index) => window.webContents.send('tick', { index }),
  pushNames: (index) => window.webContents.send(`reply-${index}`, index),
};

const ORDERS = {
  reload: () => load(window.loadURL(window.webContents.getURL())),
  // Another origin, and so another process.
  navigate: () => load(window.loadURL('data:text/html,elsewhere')).then(loadHome),
  async crash() {
    const gone = new Promise((resolve) => window.webContents.once('render-process-gone', resolve));
    window.webContents.forcefullyCrashRenderer();
    await gone.then(() => delay(50)).then(loadHome);
  },
  hang: (ms) => inPage(`for (const until = Date.now() + ${ms}; Date.now() < until; );`),
  hangForGood: () => void inPage('for (;;);').catch(() => {}),
  async close() {
    window.destroy();
    await delay(50).then(open);
  },

  /** Main's share is done in pieces, as an app would. The result is the longest that its event loop stood still. */
  async flood(kind, count) {
    const stalls = monitorEventLoopDelay({ resolution: 5 });
    stalls.enable();
    if (FLOODS[kind]) {
      for (let index = 0; index < count; index++) {
        FLOODS[kind](index);
        if (index % 200 === 199) await delay(1);
      }
    }
    await inPage(`flood(${JSON.stringify(kind)}, ${count})`);
    await delay(20);
    stalls.disable();
    return stalls.max / 1e6;
  },

  async measure() {
    const inUse = () => (process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers) / 1e6;
    // Electron's events take several collections to free. Each count is one more.
    let megabytes = Infinity;
    for (let steady = 0; steady < 3;) {
      await delay(50).then(globalThis.gc);
      queryObjects(Socket, { format: 'count' });
      steady = inUse() > megabytes - 0.1 ? steady + 1 : 0;
      megabytes = inUse();
    }
    const emitters = [app, process, ipcMain, ...BrowserWindow.getAllWindows(), ...webContents.getAllWebContents()];
    const listeners = emitters.flatMap((emitter) =>
      emitter.eventNames().flatMap((name) => emitter.listeners(name)),
    ).length;
    // Node's own list of what is active leaves out the timers that are unref'd.
    const allTimers = queryObjects(setTimeout(() => {}).constructor, { format: 'summary' });
    const timers = allTimers.filter((summary) => summary.includes('_destroyed: false')).length;
    const sockets = queryObjects(Socket, { format: 'count' });
    return { megabytes, listeners, timers, sockets, warnings };
  },
  runs: () => Buffer.from(runs).toString('base64'),
  quit: () => app.quit(),
};

const reply = (value) => process.stdout.write(`\nsoak ${JSON.stringify(value ?? null)}\n`);

app.whenReady().then(async () => {
  await open();
  reply();
  for await (const line of createInterface(process.stdin)) {
    const [name, ...args] = JSON.parse(line);
    reply(await ORDERS[name](...args));
  }
  app.exit();
});
