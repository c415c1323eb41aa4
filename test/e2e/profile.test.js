import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { forWholeFile } from '../support/launch.js';
import { inDevTools, openDevTools, runNotesApp } from '../support/notesApp.js';

const PROFILE = 'profile=true';

const app = forWholeFile((onCleanUp) => runNotesApp({}, onCleanUp));

/** The slow functions watch the clock, so a busy machine makes them no shorter. */
function expectSlowPair({ top }) {
  const pair = top.slice(0, 2).sort((a, b) => a.name.localeCompare(b.name));
  expect(pair).toMatchObject([
    { name: 'highlight', at: app.at('function highlight'), process: 'renderer' },
    { name: 'indexNotes', at: app.at('function indexNotes'), process: 'main', mostlyIn: 'kit' },
  ]);
  for (const { selfMs, totalMs } of pair) expect(Math.min(selfMs, totalMs)).toBeGreaterThan(200);
}

it('the top two are the functions that spent their time in a regular expression and in a library', async () => {
  const { profile } = await app.click('open', PROFILE);
  expectSlowPair(profile);
  expect(profile.page.longTasks).toBeGreaterThan(0);
  expect(profile.page.longestTaskMs).toBeGreaterThanOrEqual(295);
  expect(profile.waitingMs).toBeLessThan(profile.ms - 400);
  expect([profile.gaps, Buffer.byteLength(JSON.stringify(profile)) < 3000]).toEqual([undefined, true]);
});

it('a loop that V8 has optimised before is charged to its own function', async () => {
  for (let time = 0; time < 2; time++) await app.invoke('words');
  const { top } = (await app.post(`/ipc/invoke/words?${PROFILE}`)).profile;
  expect(top[0]).toMatchObject({ name: 'countWords', at: app.at('function countWords') });
});

it('a handler that waits is waiting, and no function', async () => {
  const { profile } = await app.post(`/ipc/invoke/sleep?${PROFILE}`);
  expect(profile.waitingMs).toBeGreaterThan(Math.max(100, ...profile.top.map(({ selfMs }) => selfMs)));
});

it('it has the layout and the paint that follow a click', async () => {
  const { page } = (await app.click('list', PROFILE)).profile;
  expect([page.layoutMs > 0, page.paintMs > 0]).toEqual([true, true]);
  await app.inPage(`rows.innerHTML = ''`);
});

it('two at once each have their own work alone', async () => {
  const [busy, idle] = await Promise.all([app.click('open', PROFILE), app.post(`/ipc/invoke/sleep?${PROFILE}`)]);
  expectSlowPair(busy.profile);
  expect(idle.profile.top.filter(({ name }) => /highlight|indexNotes/.test(name))).toEqual([]);
});

it('POST /debug/profile covers what the app does by itself, and refuses more time than it has', async () => {
  await app.inMain(`globalThis.indexing = setInterval(() =>
    require('electron').webContents.fromId(1).executeJavaScript('notes.call("index")'), 400), 0`);
  const { data } = await app.post('/debug/profile', { ms: 900 });
  await app.inMain('clearInterval(indexing)');
  expect([data.top[0].name, data.ms >= 899]).toEqual(['indexNotes', true]);
  expect(await app.post('/debug/profile', { ms: 20_000 })).toMatchObject({
    reason: 'bad-option',
    recovery: 'Add ?timeout=30000.',
  });
});

it('only the user can read the file, and ten are kept', async () => {
  const files = [];
  for (let time = 0; time < 11; time++) files.push((await app.post('/debug/profile', { ms: 1 })).data.file);
  const folder = dirname(files[0]);
  const modes = await Promise.all([folder, files.at(-1)].map(async (path) => (await stat(path)).mode & 0o777));
  expect(modes).toEqual([0o700, 0o600]);
  expect((await readdir(folder)).sort().map((name) => `${folder}/${name}`)).toEqual(files.slice(1));
});

it('a crash in mid-request is a gap, and the next profile is whole', async () => {
  const js = `var page = require('electron').webContents.fromId(1); page.forcefullyCrashRenderer();
    void (await require('node:events').once(page, 'render-process-gone'))`;
  const { profile } = await app.post(`/test/execute?process=main&${PROFILE}`, { js });
  expect([profile.waitingMs, profile.gaps.join()]).toEqual([undefined, expect.stringContaining('Window 1 is not')]);
  await app.post('/control/reload');
  expect((await app.click('save', PROFILE)).profile).not.toHaveProperty('gaps');
});

it('it works beside open DevTools, which can read its file', async () => {
  await openDevTools(app);
  const { profile } = await app.click('open', PROFILE);
  expectSlowPair(profile);
  const slow = await inDevTools(
    app,
    `import('./models/cpu_profile/cpu_profile.js').then(({ CPUProfileDataModel: { CPUProfileDataModel: Model } }) => {
      const names = [];
      // These are the bars of its flame chart.
      const note = (...frame) => frame.at(-2) > 150 && names.push(frame[1].functionName);
      new Model(${await readFile(profile.file, 'utf8')}).forEachFrame(() => {}, note);
      return names;
    })`,
  );
  expect(slow).toEqual(expect.arrayContaining(['(The main process)', 'indexNotes', '(Window 1)', 'highlight']));
});
