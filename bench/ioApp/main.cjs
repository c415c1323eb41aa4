// An app that writes files and sends requests in loops. A line on its input names one, and how many times.
const { app, BrowserWindow, net } = require('electron');
const { mkdtempSync, promises, rmSync, writeFile, writeFileSync } = require('node:fs');
const { get } = require('node:http');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

const folder = mkdtempSync(join(process.env.BENCH_FOLDER ?? tmpdir(), 'bench-io-'));
const file = join(folder, 'small.json');
const TEXT = JSON.stringify({ title: 'Buy milk', done: false });
const report = (figures) => console.log(`bench ${JSON.stringify(figures)}`);

const ACTS = {
  writeFileSync: () => writeFileSync(file, TEXT),
  writeFile: () => new Promise((resolve) => writeFile(file, TEXT, resolve)),
  'promises.writeFile': () => promises.writeFile(file, TEXT),
  'http.get': (url) => new Promise((resolve) => get(url, (response) => response.resume().on('end', resolve))),
  fetch: async (url) => (await fetch(url)).text(),
  'net.fetch': async (url) => (await net.fetch(url)).text(),
};

/** Milliseconds an act. It runs in the page too. */
async function time(act, count, url) {
  const startedAt = performance.now();
  for (let done = 0; done < count; done++) await act(url);
  return (performance.now() - startedAt) / count;
}

app.whenReady().then(async () => {
  const window = new BrowserWindow({ webPreferences: { backgroundThrottling: false } });
  await window.loadFile(join(__dirname, 'index.html'));
  report({});
  for await (const line of createInterface(process.stdin)) {
    const [name, count, url] = JSON.parse(line);
    const inPage = () => window.webContents.executeJavaScript(`(${time})(${ACTS.fetch}, ${count}, '${url}')`);
    report(await (name === 'page' ? inPage() : time(ACTS[name], count, url)));
  }
  rmSync(folder, { recursive: true });
  app.quit();
});
