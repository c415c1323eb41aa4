import { mkdir, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { buildApp, edit, runBuiltApp, SOURCES } from '../support/editableApp.js';
import { forWholeFile } from '../support/launch.js';
import { plainMain, runApp, sharedRun } from '../support/run.js';

const PRICES = 'src/main/prices.ts';
const PRELOAD = 'src/preload/index.ts';

const raisePrice = ({ folder }) => edit(folder, PRICES, (text) => text.replace('tea: 3', 'tea: 4'));
const staleIn = async (app) => (await app.get('/health')).data.stale;
const staleOnCall = async (app) => (await app.invoke('price', 'tea')).meta.stale;

describe('a bundle with a source map', () => {
  const app = forWholeFile((onCleanUp) => runBuiltApp({}, onCleanUp));

  afterEach(async () => {
    await writeFiles(app.folder, SOURCES);
    await buildApp(app.folder);
    await app.post('/control/reload');
    expect(await staleIn(app)).toBeUndefined();
  });

  it('is fresh at first, with nothing to warn of', async () => {
    const { data } = await app.get('/health?wait=5000&fresh=true');
    expect([data.ready, data.stale, data.warnings]).toEqual([true, undefined, undefined]);
    expect((await app.invoke('price', 'tea')).meta).not.toHaveProperty('stale');
  });

  it('is stale from the moment of a save, and fresh from the moment that it is undone', async () => {
    for (let round = 0; round < 20; round++) {
      await raisePrice(app);
      expect(await app.invoke('price', 'tea')).toMatchObject({ data: 3, meta: { stale: [PRICES] } });
      await writeFiles(app.folder, { [PRICES]: SOURCES[PRICES] });
      expect(await staleOnCall(app)).toBeUndefined();
    }
  });

  it('says so on an action and a failure, and once on a batch', async () => {
    await raisePrice(app);
    const batch = await app.post('/ipc/batch', { calls: [{ channel: 'price', args: ['tea'] }] });
    const replies = [await app.post('/ui/hover', { selector: '#page' }), await app.invoke('price', 'gold'), batch];
    expect(replies.map(({ meta }) => meta.stale)).toEqual([[PRICES], [PRICES], [PRICES]]);
    expect(batch.data).toEqual([{ ok: true, data: 3 }]);
  });

  it('is not stale after a touch, a change of line endings, the same build again or an edit of the page', async () => {
    await utimes(join(app.folder, PRELOAD), new Date(), new Date());
    await edit(app.folder, PRICES, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    await edit(app.folder, 'src/renderer/page.ts', (text) => `${text}console.log('edited');`);
    expect(await staleOnCall(app)).toBeUndefined();
    await buildApp(app.folder);
    expect(await staleIn(app)).toBeUndefined();
  });

  it('stays stale after a rebuild, and its stacks stay those of the code that runs', async () => {
    await edit(app.folder, PRICES, (text) => `console.log('new');\n\n${text}`);
    await buildApp(app.folder);
    const { meta } = await app.invoke('price', 'gold');
    expect([meta.stale, await staleIn(app)]).toEqual([[PRICES], [PRICES]]);
    expect(meta.error.stack).toContain(`${PRICES}:8:`);
  });

  it('is fresh once an edit of a type has been built into the same code', async () => {
    await edit(app.folder, PRICES, (text) => `type Unused = string;\n${text}`);
    expect(await staleIn(app)).toEqual([PRICES]);
    await buildApp(app.folder);
    expect(await staleIn(app)).toBeUndefined();
    expect((await app.invoke('price', 'gold')).meta.error.stack).toContain(`${PRICES}:9:`);
  });

  it('names the bundle if it has changed and no source has', async () => {
    await buildApp(app.folder, { entryPoints: { 'main/index': 'src/main/index.ts' }, banner: { js: 'void 0;' } });
    expect(await staleIn(app)).toEqual(['out/main/index.js']);
  });

  it('follows a save by renaming, a deletion and a folder that is made anew', async () => {
    await writeFiles(app.folder, { 'src/main/saved.tmp': `${SOURCES[PRICES]}// more` });
    await rename(join(app.folder, 'src/main/saved.tmp'), join(app.folder, PRICES));
    expect(await staleOnCall(app)).toEqual([PRICES]);
    await rm(join(app.folder, 'src/main'), { recursive: true });
    expect((await staleOnCall(app)).toSorted()).toEqual(['src/main/index.ts', PRICES]);
    await mkdir(join(app.folder, 'src/main'));
    await writeFiles(app.folder, SOURCES);
    expect(await staleOnCall(app)).toBeUndefined();
    await raisePrice(app);
    expect(await staleOnCall(app)).toEqual([PRICES]);
  });

  it('has a fresh preload only once the page has reloaded with the new build', async () => {
    await edit(app.folder, PRELOAD, (text) => text.replace('first', 'second'));
    await app.post('/control/reload');
    expect(await staleIn(app)).toEqual([PRELOAD]);
    await buildApp(app.folder);
    expect(await staleIn(app)).toEqual([PRELOAD]);
    const waiting = app.get('/health?wait=20000&fresh=true');
    await app.post('/control/reload');
    expect((await waiting).data).toMatchObject({ ready: true });
    expect(await app.inPage('edition')).toBe('second');
  });

  it('fails a wait for fresh code with the files, and no other wait', async () => {
    await raisePrice(app);
    expect(await app.get('/health?wait=300&fresh=true')).toMatchObject({
      code: 'NOT_INITIALIZED',
      reason: 'stale-code',
      detail: expect.stringContaining(PRICES),
      data: { ready: true, stale: [PRICES] },
    });
    expect(await app.get('/health?wait=300')).toMatchObject({ ok: true, data: { stale: [PRICES] } });
  });
});

it('names the source after a rebuild that came before the first request, and shows no line of the new map', async () => {
  const app = await runBuiltApp({ waitFor: 'server' }, onTestFinished);
  await edit(app.folder, PRICES, (text) => `console.log('new');\n\n${text}`);
  await buildApp(app.folder);
  await app.ready();
  const { meta } = await app.invoke('price', 'gold');
  expect(meta.stale).toEqual([PRICES]);
  expect(meta.error.stack).toMatch(/at priceOf \(.*out.main.index\.js:\d+/);
});

it('tells by content from the first look on, where a map has no text', async () => {
  const app = await runBuiltApp({ build: { sourcesContent: false } }, onTestFinished);
  await writeFiles(app.folder, SOURCES);
  expect(await staleIn(app)).toBeUndefined();
  await raisePrice(app);
  expect(await staleIn(app)).toEqual([PRICES]);
});

it('says once that it cannot tell for a bundle with no map, and still sees a rebuild', async () => {
  const app = await runBuiltApp({ build: { sourcemap: false } }, onTestFinished);
  await raisePrice(app);
  const { data } = await app.get('/health');
  expect([data.stale, data.warnings]).toEqual([undefined, [expect.stringMatching(/cannot tell.*--sourcemap/)]]);
  await app.printed(/has no source map/);
  await buildApp(app.folder, { sourcemap: false });
  expect(await staleIn(app)).toEqual(['out/main/index.js']);
  await app.post('/control/restart');
  expect((await app.get('/health')).data.warnings).toHaveLength(1);
  await app.printed(/is at.*is at/s);
  expect(app.output().match(/has no source map/g)).toHaveLength(1);
});

it("waits on a preload that throws from a bundler's own code, since its source is not known", async () => {
  const app = await runBuiltApp({}, onTestFinished);
  await edit(app.folder, 'out/preload/index.js', (text) =>
    text.replace(/^/, `throw new Error('Module parse failed');`),
  );
  await app.post('/control/reload');
  const waiting = app.get('/health?wait=30000&fresh=true');
  expect((await app.get('/health?wait=300&fresh=true')).reason).toBe('preload-error');
  await buildApp(app.folder);
  await app.post('/control/reload');
  expect((await waiting).ok).toBe(true);
});

it('says so when a restart has only started the old build again', async () => {
  const app = await runBuiltApp({}, onTestFinished);
  await raisePrice(app);
  expect(await app.post('/control/restart')).toMatchObject({ ok: true, meta: { stale: [PRICES] } });
});

describe('an app with no build', () => {
  const parts = Array.from({ length: 12 }, (_, index) => `parts/${index}.cjs`);
  const files = {
    ...plainMain(`
      ${JSON.stringify(parts)}.forEach((part) => require('./' + part));
      const { rate } = require('./rate.cjs');
      require('./names.json');
      ipcMain.handle('price', () => rate);
      ipcMain.handle('load', async () => require('./late.cjs').late() + (await import('./later.mjs')).later);
      await openWindow({ webPreferences: { preload: 'open.cjs', sandbox: false } });`),
    ...Object.fromEntries(parts.map((part) => [part, 'exports.part = () => 1;'])),
    'rate.cjs': 'exports.rate = 1;',
    'names.json': '["a"]',
    'late.cjs': 'exports.late = () => 1;',
    'later.mjs': 'export const later = 1;',
    'open.cjs': `require('./preload.cjs'); require('./helper.cjs');`,
    'helper.cjs': 'exports.help = 1;',
  };
  const app = sharedRun({ files });
  const change = (...names) => Promise.all(names.map((name) => edit(app.folder, name, (text) => `${text} `)));

  afterEach(async () => {
    await writeFiles(app.folder, files);
    const { data } = await app.get('/health');
    expect([data.stale, data.warnings]).toEqual([undefined, undefined]);
  });

  it.each(['main.cjs', 'rate.cjs', 'names.json', 'open.cjs', 'helper.cjs'])('compares %s itself', async (name) => {
    await change(name);
    expect(await staleOnCall(app)).toEqual([name]);
  });

  it('counts a file from when it has loaded', async () => {
    await change('late.cjs', 'later.mjs');
    expect(await staleOnCall(app)).toBeUndefined();
    await writeFiles(app.folder, files);
    await app.invoke('load');
    await change('late.cjs', 'later.mjs');
    expect(await staleOnCall(app)).toEqual(['late.cjs', 'later.mjs']);
  });

  it('is fresh once the app has loaded a module again', async () => {
    const reload = () =>
      app.inMain(`delete require.cache[require.resolve('./late.cjs')]; require('./late.cjs').late()`);
    await reload();
    await change('late.cjs');
    expect(await staleOnCall(app)).toEqual(['late.cjs']);
    await reload();
    expect(await staleOnCall(app)).toBeUndefined();
    await writeFiles(app.folder, files);
    await staleIn(app);
    await reload();
  });

  it('lists ten files, and counts the rest', async () => {
    await change(...parts);
    expect(await staleIn(app)).toEqual([...parts.slice(0, 10), '… 2 more']);
  });
});

it("says that it cannot tell for a preload if Electron does not name a window's", async () => {
  const app = await runApp({
    files: plainMain(`
      await openWindow();
      for (const contents of webContents.getAllWebContents()) contents._getPreloadScript = undefined;
      console.log('hidden');`),
    waitFor: 'server',
  });
  await app.printed(/hidden/);
  expect((await app.ready()).warnings).toEqual([expect.stringContaining("does not name a window's preload")]);
});
