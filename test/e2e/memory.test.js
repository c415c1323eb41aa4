import { readFile, stat } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { forWholeFile } from '../support/launch.js';
import { runNotesApp } from '../support/notesApp.js';

describe.each([
  ['a sandboxed preload', {}],
  ['no isolation', { sandbox: false, contextIsolation: false }],
])('with %s', (_name, webPreferences) => {
  const app = forWholeFile((onCleanUp) => runNotesApp({ webPreferences }, onCleanUp));
  const read = async (body) => (await app.post('/debug/memory', body)).data;
  const render = async (times) => {
    for (let time = 0; time < times; time++) await app.click('render', 'effects=true');
  };
  const inPage = (text) => ({ process: 'renderer', window: 1, at: app.at(text), via: app.at('preload adds') });

  it('the first reading names a channel that is crowded already', async () => {
    await render(5);
    const { listeners, growth, windows } = await read();
    expect([growth, windows]).toEqual([undefined, 1]);
    expect(listeners).toEqual([
      { channel: 'changed', process: 'main', count: 5, at: app.at('main leaks') },
      { channel: 'notes:changed', count: 3, ...inPage('page leaks') },
      { channel: 'notes:changed', process: 'renderer', window: 1, count: 2 },
    ]);
  });

  it('the next names each line that adds a listener on each render, and not the one that removes its own', async () => {
    await render(4);
    const { growth } = await read();
    expect(growth.listeners).toHaveLength(3);
    expect(growth.listeners).toEqual(
      expect.arrayContaining([
        { channel: 'changed', process: 'main', count: 4, at: app.at('main leaks') },
        { channel: 'notes:changed', count: 4, ...inPage('page leaks') },
        { channel: 'reply:6', channels: 4, count: 4, ...inPage('new channels') },
      ]),
    );
    const [inMain, inRenderer] = growth.processes;
    expect([inMain.ipcListeners, inRenderer.ipcListeners, inRenderer.nodes]).toEqual([4, 8, 4]);
    expect(inRenderer.heapKb).toBeGreaterThan(1500);
  });

  it('garbage is no growth, and a reload is named', async () => {
    await app.inPage(`for (let index = 0; index < 500; index++) document.createElement('p')`);
    const { growth } = await read();
    expect([growth.listeners, growth.processes[1].nodes]).toEqual([[], undefined]);
    await app.post('/control/reload');
    expect((await read()).growth).toMatchObject({ listeners: [], processes: [{}, { reloaded: true }] });
  });

  if (webPreferences.sandbox === false) return;

  it.each(['renderer', 'main'])('a snapshot of %s is whole and private', async (process) => {
    await app.post(`/test/execute?process=${process}`, {
      js: `globalThis.marker = new (class MarkerOf_${process} {})(); 0`,
    });
    const { file } = (await app.post('/debug/memory?timeout=50000', { snapshot: true, process })).data;
    const { snapshot, nodes, strings } = JSON.parse(await readFile(file, 'utf8'));
    expect(nodes.length).toBe(snapshot.node_count * snapshot.meta.node_fields.length);
    expect([strings.includes(`MarkerOf_${process}`), (await stat(file)).mode & 0o777]).toEqual([true, 0o600]);
  });

  it('a page that hangs is a gap, and no loss of listeners', async () => {
    await app.inMain(`void require('electron').webContents.fromId(1).executeJavaScript('for (;;);')`);
    const { processes, growth, gaps } = (await app.post('/debug/memory?timeout=1000')).data;
    expect([processes.length, growth.processes.length, gaps.join()]).toEqual([
      1,
      1,
      expect.stringContaining('Window 1'),
    ]);
  });
});
