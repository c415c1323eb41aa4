import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { forWholeFile } from '../support/launch.js';
import { MAPPED_BUILDS, placeIn, runManyBuilds } from '../support/manyBuilds.js';

const FILES = {
  'plain.cjs': `const { ipcMain } = require('electron');
const Channels = { SIZE: 'js:size' };
exports.reads = 0;

/**
 * Resizes the window.
 * @param {object} event
 * @param {{ width: number }} size
 * @param {boolean} [animate]
 */
function resize(event, size, animate) {}
ipcMain.handle('js:resize', resize);
const measure = (event, unit) => unit;
// Measures the window.
ipcMain.handle(Channels.SIZE, measure);
// ipcMain.handle('js:old', () => {});
ipcMain.handle('js:none', () => {});
ipcMain.handle('js:arguments', function () { return arguments[1]; });
ipcMain.handle('js:native', Math.max);
ipcMain.handle('js:library', require('retry')((event, url, { tries }) => url));
const lazy = { get run() { exports.reads++; return (id) => id; } };
ipcMain.handle('js:getter', (event, ...args) => lazy.run(...args));
const fs = require('node:fs');
const drafts = ['one'];
ipcMain.handle('untyped', (event, params, text) => {
  const { id } = params;
  params.seen = true;
  return [id, params.options?.force, text.trim(), text.length, fs.existsSync(drafts[0])];
});
const routes = new Map([['js:routed', ({ page }) => page]]);
for (const name of routes.keys()) ipcMain.handle(name, (event, input) => routes.get(name)(input));
ipcMain.on('js:heard', () => {});
ipcMain.on('js:heard', (event, what) => {});`,
  'node_modules/retry/index.js': `module.exports = (work) => function () { return work.apply(this, arguments); };`,
  'large.cjs': `const { ipcMain } = require('electron');
${Array.from({ length: 30_000 }, (_, index) => `function filler${index}(a, b) { return [a, b, '${'x'.repeat(60)}']; }`).join('\n')}
// Exports a page.
function exportPage(event, format = 'pdf') {}
ipcMain.handle('large:export', exportPage);
const register = (name, fn) => ipcMain.handle(name, (event, input) => fn(input));
// Prints a page.
register('large:print', ({ copies }) => copies);`,
  'many.cjs': `for (let n = 0; n < 1000; n++) require('electron').ipcMain.handle('many:' + n, (event, id, options) => n);`,
};

const app = forWholeFile((onCleanUp) => runManyBuilds(FILES, onCleanUp));
const show = async (channel) => (await app.get(`/ipc/channels/${channel}`)).data;
const namesFor = async (query) => (await app.get(`/ipc/channels?${query}`)).channels.map(({ channel }) => channel);
const load = (file) => app.inMain(`void require('./${file}')`);

/** Each channel's signature and description, by its name without the prefix. */
async function listed(prefix) {
  const { channels } = await app.get(`/ipc/channels?search=${prefix}:&limit=100`);
  const own = channels.filter(({ channel }) => channel.startsWith(`${prefix}:`));
  return Object.fromEntries(
    own.map(({ channel, signature, description }) => [channel.split(':')[1], [signature, description].filter(Boolean)]),
  );
}

const SAVE = 'draft: Draft, { force = false }: { force?: boolean } = {}';
const SAVES = 'Saves a note, and counts them.';

describe.each(MAPPED_BUILDS)('built by %s', (build) => {
  it('lists what each handler takes and does, through wrappers, and nothing where that is unsure', async () => {
    expect(await listed(build)).toEqual({
      find: ['(words: string[], limit = 10)', 'Finds notes by their words.'],
      save: [`(${SAVE})`, SAVES],
      guarded: [`(${SAVE})`, SAVES],
      once: [`(${SAVE})`, SAVES],
      ticket: [`(ticket: string, ${SAVE})`, SAVES],
      remove: ['(id: number)', 'Removes a note.'],
      rename: ['(id: number, title?: string)', 'Renames a note.'],
      tag: ['({ id, tags }: { id: number; tags: string[] })'],
      close: ['(index: number)', 'Closes a tab.'],
      preset: ['(size: number)'],
      move: ['(from: number, to: number)'],
      pin: ['(id: number, isPinned: boolean)', 'Pins a note.'],
      login: [`(user: string, password: string, token = '[redacted]')`],
      either: [],
      shifting: [],
      title: ['(window: number)', 'Reads a title.'],
      visits: ['()', 'Counts the visits.'],
      double: ['(amount: number)'],
    });
  });

  it("shows one channel's code, where that is, and the app's types that it names", async () => {
    const { file, line } = placeIn(build, 'function saveNote');
    expect(await show(`${build}:guarded`)).toMatchObject({
      code: `function saveNote(_event: unknown, ${SAVE}) {\n  return force ? 0 : store.drafts.push(draft);\n}`,
      definedAt: `${join(app.folder, file)}:${line}`,
      types: {
        Draft: 'interface Draft extends Stamped { text: string; tint: Tint }',
        Stamped: 'interface Stamped { at?: Date }',
        Tint: "type Colour = 'red' | 'green'",
      },
    });
    const login = await app.get(`/ipc/channels/${build}:login`);
    expect([login.data.code, login.data.definedAt]).toEqual([expect.stringContaining('password: string'), undefined]);
    expect(JSON.stringify(login)).not.toContain('hunter22');
  });

  const execute = (js, channel = 'find') => app.post('/test/execute', { js, scopeOf: `${build}:${channel}` });
  const scopes = (body, query = '') => app.post(`/debug/scopes${query}`, body);

  it('puts the variables that a handler names first, by their names in the source, in a small reply', async () => {
    const reply = await scopes({ channel: `${build}:find` });
    const variables = Object.assign({}, ...reply.data.scopes.map((scope) => scope.variables));
    const store = build === 'tsc' ? 'notes_1' : 'store';
    expect(Object.keys(variables).slice(0, 3)).toEqual([store, 'visits', 'settings']);
    expect(variables.settings).toEqual({ theme: 'dark', apiKey: '[redacted]' });
    expect(JSON.stringify(variables[store])).toContain('"of":"notes"');
    expect(JSON.stringify(reply).length).toBeLessThan(6000);
    const one = await scopes({ channel: `${build}:guarded`, name: build === 'tsc' ? 'history' : 'store' });
    expect(Object.values(one.data.scopes[0].variables)).toEqual([build === 'tsc' ? [] : { of: 'notes', drafts: [] }]);
  });

  it("runs code in a handler's closure, and sees a variable change meanwhile", async () => {
    expect((await execute('({ of: store.of, theme: settings.theme })')).data).toEqual({ of: 'notes', theme: 'dark' });
    expect((await execute('[store.of, history]', 'guarded')).data).toEqual(['notes', []]);
    const call = `require('electron').ipcMain._invokeHandlers.get('${build}:find')({}, [])`;
    expect((await execute(`const before = visits; await ${call}; visits - before`)).data).toBe(1);
    expect(await execute('visits = 9')).toMatchObject({ ok: false, detail: expect.stringContaining('not assigned') });
    expect((await execute('settings.theme', 'visits')).data).toBe('dark');
    expect((await execute('absent')).recovery).toContain('/debug/scopes');
  });

  it("takes the source's names in a logpoint, and never reads another variable for one", async () => {
    const set = async (text, expression) =>
      (await app.post('/debug/logpoints', { ...placeIn(build, text), expression })).data.id;
    const ids = [
      await set('// found', '({ of: store.of, limit, all: words.map((e, t, n) => e + settings.theme) })'),
      await set('// alone', '[amount, store.of]'),
    ];
    await app.invoke(`${build}:find`, ['a'], 3);
    await app.invoke(`${build}:double`, 4);
    const { data } = await app.get('/debug/logpoints');
    await app.http('DELETE', '/debug/logpoints');
    const hits = ids.map((id) => data.find((point) => point.id === id).hits.map(({ value, error }) => error ?? value));
    expect(hits[0]).toEqual([{ of: 'notes', limit: 3, all: ['adark'] }]);
    expect(hits[1]).toBeOneOf([[[4, 'notes']], ['ReferenceError: store is out of reach here in the built code']]);
  });
});

describe('with no source map', () => {
  it('reads the running code', async () => {
    expect(await listed('unmapped')).toMatchObject({
      find: ['(words, limit = 10)'],
      save: ['(draft, { force = false } = {})'],
      ticket: ['(ticket, draft, { force = false } = {})'],
      rename: ['(id, title)'],
      tag: ['({ id, tags })'],
      either: [],
    });
    expect((await show('unmapped:rename')).code).toBe('(id, title) => [id, title]');
  });

  it("reads JSDoc, looks through a library's wrapper, and runs no getter", async () => {
    await load('plain.cjs');
    expect(await listed('js')).toEqual({
      resize: ['(size: { width: number }, animate?: boolean)', 'Resizes the window.'],
      size: ['(unit)', 'Measures the window.'],
      none: ['()'],
      arguments: [],
      native: [],
      library: ['(url, { tries })'],
      getter: [],
      routed: ['({ page })'],
      heard: ['(what)'],
    });
    expect(await app.inMain(`require('./plain.cjs').reads`)).toBe(0);
  });

  it('names the fields that a handler reads of a parameter with no type', async () => {
    await load('plain.cjs');
    expect((await app.get('/ipc/channels?search=params.options')).channels).toMatchObject([
      { channel: 'untyped', signature: '(params, text)', reads: ['params.id', 'params.options'] },
    ]);
  });

  it("shows a library's module briefly, and after the app's data", async () => {
    await load('plain.cjs');
    const [{ variables }] = (await app.post('/debug/scopes', { channel: 'untyped' })).data.scopes;
    expect(Object.keys(variables).slice(0, 2)).toEqual(['drafts', 'fs']);
    expect(JSON.stringify(variables.fs).length).toBeLessThan(300);
  });

  it('reads a bundle that is too large to parse', async () => {
    await load('large.cjs');
    expect(await listed('large')).toEqual({
      export: [`(format = 'pdf')`, 'Exports a page.'],
      print: ['({ copies })', 'Prints a page.'],
    });
  });

  it("shows what a handler's helpers use, and only counts the rest of a bundle", async () => {
    const { scopes, hint } = (await app.post('/debug/scopes', { channel: 'unmapped:remove' })).data;
    expect(Object.keys(scopes[0].variables)).toEqual(['removeNote', 'history']);
    expect([scopes[0].more > 200, hint]).toEqual([true, expect.stringContaining('maxBytes')]);
    const larger = await app.post('/debug/scopes?maxBytes=200000', { channel: 'unmapped:remove' });
    expect(larger.data.scopes[0].variables).toHaveProperty('CONSTANT_299');
  });
});

it('searches signatures and comments', async () => {
  expect(await namesFor('search=esbuild+ispinned')).toEqual(['esbuild:pin']);
  expect(await namesFor('search=esbuild+renames&described=true')).toEqual(['esbuild:rename']);
});

it('does not take an edited source for that of the running code', async () => {
  await appendFile(join(app.folder, 'esbuild/notes.ts'), '\n// Edited.');
  expect((await show('esbuild:save')).signature).toBe('(draft, { force = false } = {})');
  expect((await app.post('/test/execute', { js: 'store.of', scopeOf: 'esbuild:save' })).data).toBe('notes');
});

it('keeps a list of 1,000 channels small, and says how to get the rest', async () => {
  await load('many.cjs');
  const list = (query = '') => app.get(`/ipc/channels?search=many:${query}`);
  await expect.poll(async () => (await list()).hint).not.toContain('not been read');
  const first = await list();
  const shown = first.channels.length;
  expect(JSON.stringify(first).length).toBeLessThan(20_000);
  expect(first).toMatchObject({ count: 1000, omitted: 1000 - shown, hint: expect.stringContaining(`offset=${shown}`) });
  expect([first.more[0], (await list(`&offset=${shown}`)).channels[0].channel]).toEqual(Array(2).fill(`many:${shown}`));
  const all = await list('&limit=1000');
  expect([all.channels.length, all.omitted, all.channels[999].signature]).toEqual([1000, undefined, '(id, options)']);
  expect((await list('&pick=channels.999.channel')).data).toBe('many:999');
});
