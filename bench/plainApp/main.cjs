// An app that knows nothing of the harness, but for the one line that BENCH_ONE_LINE turns on.
const { app, BrowserWindow, ipcMain } = require('electron');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

if (process.env.BENCH_ONE_LINE) require('electron-dev-harness/testing').startTestingServer();

for (let index = 0; index < 100; index++) ipcMain.handle(`echo-${index}`, (_event, value) => value);

const report = (figures) => console.log(`bench ${JSON.stringify(figures)}`);

app.whenReady().then(async () => {
  const window = new BrowserWindow({ webPreferences: { preload: join(__dirname, 'preload.cjs') } });
  await window.loadFile(join(__dirname, 'index.html'));
  report({ sinceProcessStart: process.uptime() * 1000, loadedAt: performance.timeOrigin + performance.now() });
  for await (const script of createInterface(process.stdin)) report(await window.webContents.executeJavaScript(script));
  app.quit();
});
