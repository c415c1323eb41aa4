const { startTestingServer } = require('electron-dev-harness/testing');
const { channels, metadata } = require('./channels.cjs');
const windows = require('./windows.cjs');
require('./handlers.cjs');

Object.assign(globalThis.lab, windows);
startTestingServer({ channels, metadata, redact: { keys: ['pin'], channels: ['login'] } }).then(async () => {
  globalThis.lab.window = await windows.openWindow();
});
