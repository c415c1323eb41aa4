import fc from 'fast-check';
import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { encode } from '../../src/shared/values/encode.ts';
import { anyText, clonable, SEED } from '../support/arbitraries.js';
import { launch, sharedApp } from '../support/launch.js';

const { AWKWARD_NAMES } = createRequire(import.meta.url)('../apps/lab/channels.cjs');

const app = sharedApp();

it('returns any clonable value as it was sent', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(clonable({ protoKey: false }), { maxLength: 3 }), async (values) => {
      const args = JSON.parse(JSON.stringify(encode(values)));
      const { data, meta } = await app.invoke('echo', ...args);
      expect([data, meta.hint]).toEqual([args, undefined]);
    }),
    { seed: SEED, numRuns: 300 },
  );
  expect(await app.inPage('typeof pwned')).toBe('undefined');
});

it('returns any text from /test/execute as it was', async () => {
  await fc.assert(
    fc.asyncProperty(
      anyText.filter((text) => text.isWellFormed()),
      async (text) => {
        const literal = JSON.stringify(text);
        for (const run of [app.inPage, app.inMain])
          expect([await run(literal), await run(`[${literal}]`)]).toEqual([text, [text]]);
      },
    ),
    { seed: SEED, numRuns: 100 },
  );
});

it('reaches a channel of any name', async () => {
  const named = await launch({
    files: {
      'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
        contextBridge.exposeInMainWorld('api', { invoke: (...args) => ipcRenderer.invoke(...args) });`,
    },
  });
  const names = [...new Set(fc.sample(anyText, { seed: SEED, numRuns: 200 }))].filter(
    (name) => name && name.isWellFormed(),
  );
  await named.invoke(
    'evaluate',
    `${JSON.stringify(names)}.forEach((name) => { const { ipcMain } = require('electron'); ipcMain.removeHandler(name); ipcMain.handle(name, () => [name]); })`,
  );
  for (const name of names) expect((await named.invoke(name)).data).toEqual([name]);
  expect(await named.inPage('typeof pwned')).toBe('undefined');
});

it.each(AWKWARD_NAMES)('reaches and counts the declared channel %s', async (name) => {
  expect((await app.invoke(name)).data).toBe(name);
  expect(Object.entries((await app.get('/ipc/stats')).handlers)).toContainEqual([
    name,
    expect.objectContaining({ calls: 1 }),
  ]);
});

it.each([
  ['a/b.c%20d', 'a/b.c d'],
  ['a/b.c%20d/', 'a/b.c d'],
  ['100%', '100%'],
  ['../up', '../up'],
  ['ends/', 'ends/'],
  [Buffer.from('größe:日本語😀').toString('latin1'), 'größe:日本語😀'],
])('reads the unencoded path %s', async (path, name) => {
  expect((await app.post(`/ipc/invoke/${path}`)).data).toBe(name);
});
