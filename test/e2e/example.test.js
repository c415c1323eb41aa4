import { expect, it, onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { clientFor } from '../support/client.js';
import { startProcess } from '../support/launch.js';
import { launchWithPlaywright } from '../support/playwright.js';
import { descendantsOf, stillAlive } from '../support/processes.js';
import { refIn, uiOf } from '../support/ui.js';

async function openExample() {
  const { app, window, readMain, listeningPorts } = await launchWithPlaywright([inRoot('example')]);
  const harness = clientFor((await listeningPorts())[0]);
  await harness.ready();
  return { app, window, readMain, harness, output: () => window.locator('#output').textContent() };
}

it('shows in the real window what HTTP calls did', async () => {
  const { app, window, harness, output } = await openExample();
  const { terminals } = (await harness.invoke('store:getState')).data;
  expect(terminals).toHaveLength(1);

  await harness.invoke('send-text-to-terminal-by-id', {
    terminalId: terminals[0].id,
    text: 'echo $((6*7))',
    submit: true,
  });
  await expect.poll(output).toBe('$ echo $((6*7))\n42\n');

  const title = '<b>Build</b>';
  const { id } = (await harness.invoke('terminal:create', { title })).data;
  await expect
    .poll(() => window.locator('.terminal-list-item .title').allTextContents())
    .toEqual(['Terminal 1', title]);
  await harness.invoke('store:sendText', { index: 1, text: 'echo two ' });
  expect((await harness.invoke('send-text-to-terminal', 1, 'parts')).meta.hint).toContain(
    'send-text-to-terminal-by-id',
  );
  await expect.poll(output).toBe('$ echo two parts\ntwo parts\n');

  await harness.invoke('terminal:close', { terminalId: id });
  await harness.post('/control/reload');
  await expect.poll(output).toBe('$ echo $((6*7))\n42\n');
  expect((await harness.invoke('terminal:close', { terminalId: id })).status).toBe(404);

  await harness.post('/ipc/send/save-hotkeys', { toggle: 'Ctrl+K' });
  await expect.poll(() => window.locator('[name=toggle]').inputValue()).toBe('Ctrl+K');
  await window.keyboard.press('Control+k');
  await window.locator('#sidebar').waitFor({ state: 'hidden' });

  expect(app.windows()).toHaveLength(1);
  expect(await harness.logs('level=warn')).toEqual([]);
});

it('shows over HTTP what was done in the window', async () => {
  const { window, harness, output } = await openExample();
  await window.getByRole('button', { name: 'New terminal' }).click();
  await window.locator('.terminal-list-item.active', { hasText: 'term-2' }).waitFor();
  await window.getByLabel('Command').fill('if then');
  await window.keyboard.press('Enter');
  await expect.poll(output).toMatch(/syntax error/i);
  await window.getByRole('tab', { name: 'Hotkeys' }).click();

  const { data } = await harness.get('/dev/state-full');
  expect(data.store.terminals.map(({ status }) => status)).toEqual(['running', 'running']);
  expect(data.coordinator.shells.map(({ commands }) => commands)).toEqual([0, 1]);
  expect(data.renderer.page.sync).toMatchObject({ status: 'synced', revision: data.store.revision });
  expect(await harness.inPage(`$('.tab-btn.active').dataset.tab`)).toBe('hotkeys');
  expect((await harness.get('/ipc/stats')).handlers['terminal:create'].calls).toBe(1);
  expect(await harness.logs('search=text+sent')).toMatchObject([{ terminalId: 'term-2', submit: true }]);
});

it('is isolated and sandboxed, and describes and handles all that it declares', async () => {
  const { readMain, harness } = await openExample();
  const preferences = await readMain(({ webContents }) => webContents.getAllWebContents()[0].getLastWebPreferences());
  expect(preferences).toMatchObject({ contextIsolation: true, sandbox: true, nodeIntegration: false });
  const { channels, count, described } = await harness.get('/ipc/channels');
  expect(described).toBe(count);
  expect(
    channels.filter(({ type, hasHandler, declared }) => declared === false || (type !== 'receive' && !hasHandler)),
  ).toEqual([]);
});

it('ends what runs in a terminal when it is closed, and reports a shell that has exited', async () => {
  const { harness } = await openExample();
  const run = (terminalId, text) => harness.invoke('send-text-to-terminal-by-id', { terminalId, text, submit: true });
  const [{ terminalId, pid }] = (await harness.get('/dev/coordinator-state')).data.shells;
  await run(terminalId, 'sleep 600');
  await expect.poll(() => descendantsOf(pid).map(({ name }) => name)).toContain('sleep');
  const running = [{ pid }, ...descendantsOf(pid)];
  await harness.invoke('terminal:close', { terminalId });
  await expect.poll(() => stillAlive(running)).toEqual([]);

  const { id } = (await harness.invoke('terminal:create')).data;
  await run(id, 'exit');
  await expect.poll(async () => (await run(id, '')).code).toBe('CONFLICT');
});

it.each(['shown', 'hidden'])('can be used and looked at with HTTP alone while it is %s', async (state) => {
  const running = await startProcess([inRoot('example')]);
  onTestFinished(running.stop);
  const harness = await running.client();
  await harness.ready();
  const { act, snapshot, screenshot, inWindow } = uiOf(harness);
  if (state === 'hidden') await inWindow('window.hide()');

  await act('wait', { text: 'Terminal 1' });
  const reply = await harness.get('/ui/snapshot');
  expect(Buffer.byteLength(reply.raw)).toBeLessThan(4096);
  const { effects } = await act('click', { ref: refIn(reply.data.text, 'New terminal') }, { effects: true });
  expect(effects.ipc[0].channel).toBe('terminal:create');
  await act('wait', { text: 'Terminal 2' });
  const before = await screenshot({ selector: '#output' });
  await act('fill', { role: 'textbox', name: 'Command', text: 'echo $((6*7))' });
  await act('press', { key: 'Enter' });
  await act('wait', { selector: '#output', text: '42' });

  expect(await snapshot({ selector: '#output' })).toContain('"$ echo $((6*7))\\n42"');
  expect((await screenshot({ selector: '#output' })).data.equals(before.data)).toBe(false);
  expect((await harness.get('/dev/ui-anomalies')).data.anomalies).toEqual([]);
  await act('click', { role: 'tab', name: 'Hotkeys' });
  expect((await harness.get('/dev/ui-anomalies')).data.anomalies).toEqual([]);
  expect(await inWindow('window.isVisible()')).toBe(state === 'shown');
});
