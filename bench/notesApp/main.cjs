// An app that knows nothing of the tools that drive it. `BENCH_ROWS` is the length of its list.
const { app, BrowserWindow, ipcMain } = require('electron');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

const titles = ['Milk', 'Eggs', 'Bread', 'Apples', 'Rice', 'Tea', 'Soap', 'Lemons'];
const notes = Array.from({ length: Number(process.env.BENCH_ROWS) }, (_, id) => ({
  id,
  title: titles[id] ?? `Note ${id}`,
}));

ipcMain.handle('notes:list', () => notes);
ipcMain.handle('notes:add', (_event, title) => ({ id: notes.push({ title }), title }));
ipcMain.handle('notes:sync', () => Promise.reject(new Error('The quota is used up')));
ipcMain.handle('version', () => '1.4.2');

app.whenReady().then(async () => {
  const webPreferences = { preload: join(__dirname, 'preload.cjs') };
  const window = new BrowserWindow({ width: 1000, height: 700, webPreferences });
  await window.loadFile(join(__dirname, 'index.html'));
  await window.webContents.executeJavaScript('listed');
  console.log('bench {}');
  createInterface(process.stdin)
    .on('line', async (script) =>
      console.log(`bench ${JSON.stringify(await window.webContents.executeJavaScript(script))}`),
    )
    .on('close', () => app.exit());
});
