import { describe, expect, it } from 'vitest';
import { launch, withMain } from '../support/launch.js';
import { runApp, sharedRun } from '../support/run.js';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

describe('in an app that is an ES module, and has no window', () => {
  const app = sharedRun({
    waitFor: 'server',
    files: {
      'package.json': { name: 'plain', main: 'main.mjs' },
      'main.mjs': `
        import { app, Menu, nativeImage, Tray } from 'electron';
        const made = [];
        Object.assign(globalThis, {
          done: [],
          item: (label, more) => ({ label, click: () => done.push(label), ...more }),
          menuOf: (...items) => Menu.buildFromTemplate(items),
          newTray: () => made[made.push(new Tray(nativeImage.createEmpty())) - 1],
          destroyAll: () => made.splice(0).forEach((tray) => tray.destroy()),
        });
        app.whenReady().then(() => newTray().setContextMenu(menuOf({ label: 'Sync now', click: () => console.log('synced') })));`,
    },
  });
  const list = (tray = true) => app.get(`/ui/menu?tray=${tray}`);
  const pick = (path, tray = true) => app.post('/ui/menu', { tray, path });
  const click = (body = {}) => app.post('/ui/tray', body);
  const done = () => app.inMain('done.splice(0)');
  /** Runs code with a new `tray`, which is the only one. */
  const withTray = (code) => app.inMain(`destroyAll(); done.length = 0; globalThis.tray = newTray(); ${code}; 0`);

  it('lists and clicks the menu that was set as the app started', async () => {
    expect(await list()).toEqual({ ok: true, data: [{ label: 'Sync now' }], meta: { trays: [{ id: 1 }] } });
    const { data, effects } = await app.post('/ui/menu?tray=true&effects=true', { path: 'sync now' });
    expect([data, effects.logs.map(({ msg }) => msg)]).toEqual([{ path: ['Sync now'] }, ['synced']]);
  });

  it('follows a menu, a tooltip and a title that are replaced, and masks them', async () => {
    await withTray(`tray.setToolTip('Old'); tray.setContextMenu(menuOf(item('Old')));
      tray.setToolTip('As ${TOKEN}'); tray.setTitle('3'); tray.once('click', () => {});
      tray.setContextMenu(menuOf(item('Paste ${TOKEN}'), item('Off', { enabled: false }), { label: 'More', submenu: [item('Mute', { type: 'checkbox' })] }))`);
    const listed = await list();
    expect(listed.meta.trays).toMatchObject([
      { tooltip: expect.stringMatching(/^As /), title: '3', listens: ['click'] },
    ]);
    expect(listed.data.slice(1)).toEqual([
      { label: 'Off', enabled: false },
      { label: 'More', items: [{ label: 'Mute', checked: false }] },
    ]);
    const replies = [listed, await pick([listed.data[0].label]), await pick('Old')];
    expect(replies.map(({ raw }) => raw).join()).not.toContain(TOKEN);
    expect(replies[2]).toMatchObject({ reason: 'unknown-item', recovery: expect.stringContaining('/ui/menu?tray=') });
    expect((await pick('More > Mute')).data).toEqual({ path: ['More', 'Mute'], checked: true });
    expect((await pick('Off')).reason).toBe('disabled');
    expect(await done()).toEqual([`Paste ${TOKEN}`, 'Mute']);
    await app.inMain(`tray.removeAllListeners().setContextMenu(null)`);
    expect((await list()).data).toEqual([]);
  });

  it("says that a label which the application menu lacks is in the tray's", async () => {
    await withTray(`tray.setContextMenu(menuOf(item('Sync now')))`);
    const ask = (path) => app.post('/ui/menu?timeout=300', { path });
    expect((await ask('Sync now')).recovery).toBe(
      `It is in the tray's menu: use POST /ui/menu with {"tray":true,"path":["Sync now"]}.`,
    );
    expect((await ask('Nowhere')).recovery).toContain("GET /ui/menu?tray=true lists the tray's.");
    expect(await done()).toEqual([]);
  });

  it('gives listeners the clicks of the icon, and refuses one that nothing hears', async () => {
    await withTray(`for (const name of ['click', 'double-click'])
      tray.addListener(name, (...args) => done.push([name, ...args.map((arg) => Object.keys(arg).sort()[0])].join(' ')))`);
    expect((await click()).data).toEqual({ events: ['click'] });
    const { data } = await click({ count: 2 });
    expect(data.events).toEqual(['click', 'double-click']);
    if (process.platform === 'linux') expect(data.hint).toBe('Linux sends no double-click for a person.');
    expect(await done()).toEqual(['click altKey height x', 'click altKey height x', 'double-click altKey height']);
    expect(await click({ button: 'right' })).toMatchObject({ reason: 'wrong-action', mayHaveRun: false });
    expect((await click({ button: 'right', count: 2 })).reason).toBe('bad-option');
    expect(await app.post('/ui/tray?timeout=200', { path: 'Quit' })).toMatchObject({
      reason: 'no-menu',
      mayHaveRun: true,
    });
  });

  it.each([
    ['given to popUpContextMenu', `tray.popUpContextMenu(menu)`],
    ['set for that moment', `tray.setContextMenu(menu); tray.popUpContextMenu(); tray.setContextMenu(null)`],
    ['opened after a timer', `setTimeout(() => tray.popUpContextMenu(menu, { x: 1, y: 1 }), 50)`],
    ['opened by menu.popup', `menu.popup()`],
  ])('lists and clicks a menu that is %s', async (_name, show) => {
    await withTray(`tray.on('right-click', () => {
      const menu = menuOf(item('Pause')).on('menu-will-close', () => done.push('closed'));
      ${show};
    })`);
    expect(await pick('Pause')).toMatchObject({
      reason: 'no-menu',
      recovery: expect.stringMatching(/POST \/ui\/tray with {"tray":\d+,"button":"right","path":\["Pause"]}/),
    });
    expect((await click({ button: 'right' })).data.menu).toEqual([{ label: 'Pause' }]);
    expect((await click({ button: 'right', path: 'Pause' })).data.path).toEqual(['Pause']);
    expect(await click({ button: 'right', path: 'Go' })).toMatchObject({ reason: 'unknown-item', mayHaveRun: true });
    expect(await done()).toEqual(['closed', 'Pause', 'closed', 'closed']);
  });

  it('opens the menu that is set for a click that nothing hears', async () => {
    await withTray(`tray.setContextMenu(menuOf(item('Pause')))`);
    expect((await click({ button: 'right' })).data).toEqual({ menu: [{ label: 'Pause' }] });
  });

  it('refuses an item whose role needs a window', async () => {
    await withTray("tray.setContextMenu(menuOf({ label: 'Again', role: 'reload' }))");
    expect(await pick('Again')).toMatchObject({ reason: 'no-window', recovery: expect.stringContaining('window=ID') });
  });

  it('takes a menu that pops up a moment later before the one that is set', async () => {
    await withTray(`tray.setContextMenu(menuOf(item('Set')));
      tray.on('right-click', () => setTimeout(() => tray.popUpContextMenu(menuOf(item('Late'))), 50))`);
    await click({ button: 'right', path: 'Late' });
    expect(await done()).toEqual(['Late']);
  });

  it('reports a listener or an item that throws', async () => {
    await withTray(`const fail = () => { throw new Error('Not now.'); };
      tray.on('click', fail).setContextMenu(menuOf({ label: 'Go', click: fail }))`);
    expect([await click(), await pick('Go')]).toMatchObject([
      { reason: 'listener-threw', meta: { error: { message: 'Not now.' } } },
      { reason: 'item-threw', meta: { error: { message: 'Not now.' } } },
    ]);
  });

  it('tells several trays apart, and knows which are destroyed', async () => {
    await withTray(`tray.setContextMenu(menuOf(item('A'))); newTray().setContextMenu(menuOf(item('B')))`);
    const { reason, data } = await list();
    const [first, second] = data.trays.map(({ id }) => id);
    expect([reason, (await list(second)).data]).toEqual(['ambiguous-target', [{ label: 'B' }]]);
    expect((await pick('A', first)).meta).toEqual({ tray: first });
    await app.inMain('tray.destroy()');
    expect((await pick('A', first)).detail).toBe(`Tray ${first} has been destroyed.`);
    expect((await pick('B')).ok).toBe(true);
    await app.inMain('destroyAll()');
    expect(await list()).toMatchObject({ reason: 'no-tray', detail: 'The app has destroyed its tray.' });
    expect((await list('left')).reason).toBe('bad-option');
  });

  it('does not keep a tray that the app has dropped', async () => {
    await withTray(
      `tray.on('click', () => {}).setContextMenu(menuOf(item('Go'))); globalThis.dropped = new WeakRef(tray)`,
    );
    await click({ button: 'right', path: 'Go' });
    await app.inMain(`destroyAll(); tray = undefined; require('node:v8').setFlagsFromString('--expose-gc')`);
    const isKept = () => app.inMain(`require('node:vm').runInNewContext('gc')(); !!dropped.deref()`);
    await expect.poll(isKept).toBe(false);
  });
});

it('follows an item into the page, and gives it a focused window only if one is named', async () => {
  const app = await runApp({
    files: {
      'main.cjs': `
        const { app, BrowserWindow, Menu, nativeImage, Tray } = require('electron');
        require('./windows.cjs').openWindow().then(() => {
          const click = (_item, window) => BrowserWindow.getAllWindows()[0].webContents.send('changed', String(window?.id));
          new Tray(nativeImage.createEmpty()).setContextMenu(Menu.buildFromTemplate([{ label: 'Tell', click }]));
        });`,
    },
  });
  await app.inPage(`electronAPI.onChanged((value) => console.log('told', value))`);
  const told = async (query) =>
    (await app.post(`/ui/menu?tray&effects=true${query}`, { path: 'Tell' })).effects.logs.map(({ msg }) => msg);
  expect([await told(''), await told('&window=1')]).toEqual([['told undefined'], ['told 1']]);
});

it('does not call a tray or its menu absent if the library started after it', async () => {
  const app = await launch({
    files: withMain(`
      const { Menu, nativeImage, Tray } = require('electron');
      await app.whenReady();
      globalThis.tray = new Tray(nativeImage.createEmpty());
      globalThis.menu = Menu.buildFromTemplate([{ label: 'Sync now' }]);
      tray.setContextMenu(menu);
      await startTestingServer({ port: 0 });
      await openWindow();`),
  });
  const list = () => app.get('/ui/menu?tray=true&timeout=300');
  expect(await list()).toMatchObject({ reason: 'tray-unseen', detail: expect.stringContaining('a tray that') });
  await app.inMain(`tray.setToolTip('Synced')`);
  expect(await list()).toMatchObject({ reason: 'tray-unseen', detail: expect.stringContaining('a menu that') });
  await app.inMain('tray.setContextMenu(menu)');
  expect((await list()).data).toEqual([{ label: 'Sync now' }]);
});
