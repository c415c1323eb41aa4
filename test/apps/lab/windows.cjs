const { app, BrowserWindow } = require('electron');
const { join } = require('node:path');

exports.PRELOAD = join(__dirname, 'preload.bundle.cjs');
exports.PAGE = join(__dirname, 'index.html');

exports.openWindow = async ({ webPreferences, url, ...options } = {}) => {
  await app.whenReady();
  const window = new BrowserWindow({ ...options, webPreferences: { preload: exports.PRELOAD, ...webPreferences } });
  await (url ? window.loadURL(url) : window.loadFile(exports.PAGE));
  return window;
};

app.on('window-all-closed', () => {});
