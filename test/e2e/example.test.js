import { expect, it } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { clientFor } from '../support/client.js';
import { launchWithPlaywright } from '../support/playwright.js';
import { descendantsOf, stillAlive } from '../support/processes.js';

async function openExample() {
  const { app, window, listeningPorts } = await launchWithPlaywright([inRoot('example')]);
  const harness = clientFor((await listeningPorts())[0]);
  await harness.ready();
  return { app, window, harness, output: () => window.locator('#output').textContent() };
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
  const { app, harness } = await openExample();
  const preferences = await app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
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
