import { describe, expect, it } from 'vitest';
import { forWholeFile } from '../support/launch.js';
import { sharedRun } from '../support/run.js';
import { runStoreApp } from '../support/storeApps.js';

const app = forWholeFile(runStoreApp);
const MASK = '[redacted]';

const storesOfPage = async () => {
  const { config, vault, ...inPage } = (await app.get('/dev/state-full')).data.stores;
  expect([config.theme, vault]).toEqual(['light', expect.any(String)]);
  return inPage;
};
const click = async () => (await app.post('/ui/click?effects=true', { role: 'button' })).effects;

it.each([
  ['redux', { redux: { todos: { items: ['first'] } } }, [{ path: 'stores.redux.todos.items.1', after: 'next' }]],
  [
    'zustand',
    { useCart: { items: [] }, useSession: { user: 'Ann' }, prices: { milk: 2 } },
    [{ path: 'stores.useCart.items.0', after: { by: 'Ann' } }],
  ],
  [
    'minified',
    { 'zustand-items': { items: [] }, 'zustand-user': { user: 'Ann' }, 'zustand-milk': { milk: 2 } },
    [{ path: 'stores.zustand-items.items.0', after: { by: 'Ann' } }],
  ],
  ['vanilla', { counter: { count: 0 } }, [{ path: 'stores.counter.count', before: 0, after: 1 }]],
  [
    'pinia',
    {
      tabs: {
        open: [{ title: 'One' }],
        editor: { $js: 'Instance', class: 'Editor' },
        node: { $js: 'Instance', class: 'HTMLBodyElement' },
        seen: { $js: 'Set', value: ['a'] },
      },
      user: { name: 'Ann', accessToken: MASK },
    },
    [
      { path: 'stores.tabs.open.0.title', before: 'One', after: 'Two' },
      { path: 'stores.user.accessToken', before: MASK, after: MASK },
    ],
  ],
  [
    'vuex',
    { vuex: { files: { byId: { $js: 'Map', value: [['a', { size: 1 }]] } } } },
    [{ path: 'stores.vuex.files.byId.a.size', before: 1, after: 2 }],
  ],
])('shows the stores of the %s page, and what a click changes', async (page, stores, changes) => {
  await app.show(page);
  expect(await storesOfPage()).toEqual(stores);
  expect(await click()).toMatchObject({ state: changes });
  const { path, after } = changes.at(-1);
  expect((await app.get(`/dev/state-full?pick=${path}`)).data).toEqual(after);

  // The first look at a page may as well be that of `effects`.
  await app.show(page);
  expect((await click()).state).toEqual(changes);
});

it("runs none of the app's code, sets no hook, and sees a store that comes later", async () => {
  await app.show('pinia');
  const globals = await app.inPage('Object.getOwnPropertyNames(window)');
  await storesOfPage();
  const { effects } = await app.post('/test/execute?effects=true', { js: 'void useLate()' });
  expect(effects.state).toEqual([{ path: 'stores.late', after: { isThere: true } }]);
  expect(await app.inPage('[ran, Object.getOwnPropertyNames(window)]')).toEqual([[], globals]);
});

it('keeps a store of 50 MB small, and gives any part of it', async () => {
  await app.show('large');
  const reply = await app.get('/dev/stores-state');
  const { rows, selected } = reply.data.table;
  expect(JSON.stringify(reply.data).length).toBeLessThanOrEqual(4096);
  expect([selected, rows[0].id, rows.length - 1 + rows.at(-1).omitted]).toEqual([0, 0, 250_000]);
  expect(reply.meta.hint).toContain('pick=');

  const more = await app.get('/dev/stores-state?maxBytes=50000');
  expect(more.raw.length).toSatisfy((length) => length > 45_000 && length <= 50_000);
  expect((await app.get('/dev/stores-state?pick=table.rows[249999].text')).data).toBe(`${'x'.repeat(170)}249999`);
  expect(await app.get('/dev/stores-state?pick=table.row')).toMatchObject({
    reason: 'bad-pick',
    recovery: expect.stringContaining('rows'),
  });
  expect(await click()).toMatchObject({
    state: [
      { path: 'stores.table.rows.200000.id', before: 200_000, after: -1 },
      { path: 'stores.table.selected', before: 0, after: 1 },
    ],
    hint: expect.stringContaining('too large to copy'),
  });
});

it("says so when the page's stores went with the page", async () => {
  await app.show('vanilla');
  const js = `require('electron').webContents.fromId(1).loadFile('redux.html')`;
  const { effects } = await app.post('/test/execute?effects=true', { js, process: 'main' });
  expect(effects).toMatchObject({ state: [], errors: { stores: { reason: 'navigated' } } });
});

it("follows the page's __devHarnessState too", async () => {
  await app.inPage('window.step = 1; void (window.__devHarnessState = () => ({ step }))');
  const { effects } = await app.post('/test/execute?effects=true', { js: 'step++' });
  expect(effects.state).toEqual([{ path: 'renderer.page.step', before: 1, after: 2 }]);
});

describe('in main', () => {
  it('has electron-store by its name, masked, and leaves an encrypted one closed', async () => {
    const reply = await app.get('/dev/stores-state');
    expect(reply.data).toMatchObject({
      config: { theme: 'light', password: MASK },
      vault: expect.stringContaining('is encrypted'),
    });
    expect(reply.raw + (await app.get('/dev/stores-state?pick=config.password')).raw).not.toContain('LEAK');
  });

  it('shows what a call changes, also in a store that the call makes', async () => {
    const changesOf = async (channel, arg) =>
      (await app.post(`/ipc/invoke/${channel}?effects=true`, { args: [arg] })).effects.state;
    expect(await changesOf('theme', 'dark')).toEqual([{ path: 'stores.config.theme', before: 'light', after: 'dark' }]);
    expect(await changesOf('opened', 'a.md')).toEqual([{ path: 'stores.recent', after: { last: 'a.md' } }]);
  });

  it("finds by a pick a store that a window's listener has come to hold since the last search", async () => {
    await app.inMain(`(() => {
      let bounds;
      const [window] = require('electron').BaseWindow.getAllWindows();
      window.once('make', () => {
        bounds = { getState: () => ({ width: 5 }), setState() {}, subscribe() {} };
      });
      // An app adds its listener as it makes the window, and so before the harness does.
      const last = window.listeners('close').at(-1);
      window.off('close', last).on('close', () => bounds).on('close', last);
    })()`);
    expect((await app.get('/dev/stores-state?pick=bounds.width')).reason).toBe('bad-pick');
    await app.inMain(`require('electron').BaseWindow.getAllWindows()[0].emit('make')`);
    expect((await app.get('/dev/stores-state?pick=bounds.width')).data).toBe(5);
  });

  it("does not give a store that is made later the name of a page's", async () => {
    await app.show('vanilla');
    expect((await app.get('/dev/stores-state?pick=counter')).data).toEqual({ count: 0 });
    await app.inMain(`void (globalThis.counter = { getState: () => ({ count: 9 }), setState() {}, subscribe() {} })`);
    expect((await app.get('/dev/stores-state')).data).toMatchObject({
      counter: { count: 0 },
      'counter-2': { count: 9 },
    });
    expect((await app.get('/dev/stores-state?pick=counter')).data).toEqual({ count: 0 });
  });

  it('still has them when the page has crashed', async () => {
    await app.inMain(`require('electron').webContents.fromId(1).forcefullyCrashRenderer()`);
    await expect.poll(async () => (await app.get('/dev/windows')).data[0].status).toBe('crashed');
    expect(await app.get('/dev/stores-state')).toMatchObject({
      data: { config: { password: MASK } },
      meta: { hint: expect.stringContaining("The page's stores are missing") },
    });
  });
});

describe('an app with no store', () => {
  const plain = sharedRun();

  it('gets past a variable that has yet to be initialised', async () => {
    await plain.inMain(
      `(() => { require('electron').ipcMain.handle('early', () => late); return; const late = 1; })()`,
    );
    expect((await plain.get('/dev/stores-state')).data).toEqual({});
  });

  it('is told what was looked for', async () => {
    expect(await plain.get('/dev/stores-state')).toEqual({
      ok: true,
      data: {},
      meta: { hint: expect.stringContaining('No Redux, Zustand') },
    });
  });
});
