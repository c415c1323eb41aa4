const { app, BrowserWindow, ipcMain } = require('electron');
const { defineChannels } = require('electron-dev-harness/ipc');

const { servePeers } = require('./peers.cjs');

const { BENCH_CHANNELS, BENCH_HANDLERS, BENCH_HARNESS, BENCH_PRELOAD } = process.env;
const channels = defineChannels({
  invoke: Array.from({ length: Number(BENCH_CHANNELS) }, (_, index) => `echo-${index}`),
  send: ['note'],
});

const log = require('pino')({ write() {} });
for (const channel of channels.invoke) {
  ipcMain.handle(channel, (_event, value) => {
    if (!value.log) return value;
    log.error({ channel, text: value.log }, value.log);
    return { ok: false, code: 'RUNTIME', detail: value.log };
  });
}

ipcMain.on('note', () => {});

async function start() {
  if (BENCH_HARNESS) {
    globalThis.harness = await require('electron-dev-harness/testing').startTestingServer({ channels, port: 0 });
  }
  if (BENCH_HANDLERS) require(BENCH_HANDLERS);
  await app.whenReady();
  const webPreferences = { preload: BENCH_PRELOAD, additionalArguments: [`--channels=${BENCH_CHANNELS}`] };
  const window = new BrowserWindow({ webPreferences });
  globalThis.peers = servePeers(window);
  await window.loadURL('data:text/html,bench');
}

start();
