import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { sharedBrowser } from '../support/dashboard.js';
import { freePort } from '../support/launch.js';
import { plainMain, runApp } from '../support/run.js';

const openDashboard = sharedBrowser();

it('takes a token from the address or a form, and reconnects after a restart', async () => {
  const port = await freePort();
  const start = (line, folder) =>
    runApp({
      folder,
      options: ['--port', String(port)],
      env: { DEV_HARNESS_TOKEN: 'a+b/c=', LINE: line },
      files: plainMain(`console.log(process.env.LINE); await openWindow();`),
      waitFor: 'server',
    });
  const first = await start('first run');
  const byForm = await openDashboard(port, '#logs');
  await byForm.page.getByLabel('needs its token').fill('a+b/c=');
  await byForm.page.keyboard.press('Enter');
  await byForm.text().toContain('first run');

  const { page, open, text, requested } = await openDashboard(port, '#token=a+b/c=');
  await open('Logs');
  await text().toContain('first run');
  expect([page.url(), ...requested.slice(1)].filter((url) => url.includes('token'))).toEqual([]);
  await first.kill();
  await text('.link').toBe('Reconnecting…');
  const second = await start('second run', first.folder);
  await text().toMatch(/first run.*The app started at.*second run/s);

  await second.kill();
  await start('another app');
  await page.getByRole('button', { name: 'Switch to it' }).click();
  await text().toContain('another app');
});

it('says when a scan has failed, a page or the app is frozen, and a call has taken the app with it', async () => {
  const app = await runApp({
    files: plainMain(`
      ipcMain.handle('die', () => process.kill(process.pid, 'SIGKILL'));
      ipcMain.handle('decline', () => ({ success: false }));
      await openWindow();`),
  });
  const { text, open, call, press } = await openDashboard(app.port);
  await call('decline');
  await text('[aria-label=Reply]').toContain('answered with a failure');
  await open('Screen');
  await text().toMatch(/Read .*Nothing looks broken/s);

  await app.inMain(`require('electron').webContents.fromId(1).forcefullyCrashRenderer()`);
  await text('.link').toBe('Page crashed');
  await press('Refresh');
  await text().toContain('The scan has failed');
  await text().not.toContain('Nothing looks broken');
  await text('.age').toContain('Out of date');
  await press('Reload the page');
  await text().toContain('Nothing looks broken');
  await text('.age').not.toContain('Out of date');
  await app.inPage('void setTimeout(() => { for (;;); }, 100)');
  await text('.link').toBe('Page busy');
  await app.post('/control/reload');

  const { pid } = (await app.get('/health')).data;
  await app.inMain(`void setTimeout(() => { while (!require('node:fs').existsSync('thaw')); }, 100)`);
  await text('.link').toBe('Not responding');
  await press('See more');
  await text('[aria-label="Where it is stuck"]').toMatch(/:\d+:\d+/);
  await writeFiles(app.folder, { thaw: '' });
  await text('.link').toBe('Connected');
  expect((await app.get('/health')).data.pid).toBe(pid);

  await call('die');
  await text('[aria-label=Reply]').toMatch(/app-exited.*The call may have run/s);
  await call('die');
  await text('[aria-label=Reply]').toMatch(/^(?!.*may have run).*The call was not sent/s);
});

it('says why the app has failed to start, has its logs once it has exited, and restarts it', async () => {
  const files = { 'main.cjs': `console.log('Reading the config');\nthrow new Error('No config');` };
  const app = await runApp({ files, options: ['--keep'], waitFor: 'server' });
  const { page, text, open, press } = await openDashboard(app.port, '#health');
  await text('.link').toBe('Failed to start');
  await text('[aria-label="Where it threw"]').toMatch(/No config.*main\.cjs:2/s);
  await app.post('/control/quit');
  await text('.link').toBe('Exited');
  await text('[role=alert]').toMatch(/^(?!.*POST).*the Restart button/s);
  await page.reload();
  await text('[aria-label="Its last logs"]').toContain('Reading the config');
  await open('Logs');
  await text().toContain('Reading the config');
  expect(await page.getByRole('alert').count()).toBe(1);

  await writeFiles(app.folder, plainMain(`await openWindow(); console.log('Mended');`));
  await press('Restart');
  await text().toMatch(/Reading the config.*The app started at.*Mended/s);
  await text('.link').toBe('Connected');
  expect((await page.getByRole('log').innerText()).match(/Reading the config/g)).toHaveLength(1);
  await open('Health');
  await text().toMatch(/The start before\s+Ended with code 0/);
});

it('shows what is amiss, asks before a restart loses work, and keeps paused logs and the trace over one', async () => {
  const app = await runApp({ files: plainMain(`await openWindow(); console.log('I am', process.pid);`) });
  const { pid } = await app.ready();
  const { page, text, open, press } = await openDashboard(app.port, '#trace');
  await app.invoke('echo', 'before');
  const cutOff = app.invoke('never');
  await text().toMatch(/before.*never \(\)\s+pending/s);

  await app.post('/ipc/faults', { channel: 'count', delayMs: 5 });
  await app.inPage(`void setTimeout(() => { throw new Error('Autosave failed'); })`);
  await appendFile(join(app.folder, 'handlers.cjs'), '\nplain.isEdited = true;');
  await press('Stale code · 1 error · 1 fault');
  await text().toMatch(/handlers\.cjs.*1 uncaught error.*Autosave failed.*count delayMs: 5/s);
  await press('Remove count');
  await text('.status').not.toContain('fault');
  expect((await app.get('/ipc/faults')).data).toEqual([]);

  await open('Logs');
  await text().toContain(`I am ${pid}`);
  await page.getByRole('checkbox', { name: 'Pause' }).check();
  const paused = await page.getByRole('log').innerText();
  await app.inPage(`void (onbeforeunload = (event) => event.preventDefault())`);
  await press('Restart');
  await text('.problem').toContain('unsaved work');
  expect((await app.ready()).pid).toBe(pid);
  await press('Restart anyway');
  await text().toContain('The app has restarted since');
  await text('.status').toMatch(/^Connected/);
  expect(await page.getByRole('log').innerText()).toBe(paused);
  await page.getByRole('checkbox', { name: 'Pause' }).uncheck();
  await text().toMatch(new RegExp(`I am ${pid}.*The app started at.*I am ${(await app.ready()).pid}`, 's'));

  await cutOff;
  await app.invoke('echo', 'after');
  await open('Trace');
  const bothStarts = /before.*never \(\)\s+cut off.*The app started at.*after/s;
  await text().toMatch(bothStarts);
  await page.getByRole('searchbox').fill('no such name');
  await press('Clear the filters');
  await text().toMatch(bothStarts);
});
