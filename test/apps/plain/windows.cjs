const { app, BaseWindow, BrowserWindow, WebContentsView } = require('electron');
const { join } = require('node:path');

const inApp = (name) => name && join(__dirname, name);
const preferences = ({ preload = 'preload.cjs', ...others } = {}) => ({
  ...others,
  preload: inApp(preload) || undefined,
});

/** Resolves to the page's id, once it has loaded. A `preload` of '' means none. */
exports.openWindow = async ({ webPreferences, page = 'index.html', ...options } = {}) => {
  await app.whenReady();
  const window = new BrowserWindow({ ...options, webPreferences: preferences(webPreferences) });
  await window.loadFile(inApp(page));
  return window.webContents.id;
};

exports.openView = async ({ webPreferences } = {}) => {
  await app.whenReady();
  const view = new WebContentsView({ webPreferences: preferences(webPreferences) });
  view.setBounds({ x: 0, y: 0, width: 300, height: 300 });
  new BaseWindow().contentView.addChildView(view);
  await view.webContents.loadFile(inApp('index.html'));
  return view.webContents.id;
};

app.on('window-all-closed', () => {});
