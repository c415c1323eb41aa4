const { app, BrowserWindow, ipcMain } = require('electron');
const { appendFileSync } = require('node:fs');

// In a file, so that the count outlasts the process.
ipcMain.handle('record', (_event, id) => (appendFileSync(process.env.SOAK_RUNS, `${id}\n`), id));
ipcMain.handle('crash', () => process.crash());
ipcMain.handle('freeze', (_event, ms) => {
  for (const end = Date.now() + ms; Date.now() < end;);
});
app.whenReady().then(() => new BrowserWindow({ show: false }).loadURL('data:text/html,soak'));
