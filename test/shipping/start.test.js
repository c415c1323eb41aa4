import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { expect, inject, it, onTestFinished } from 'vitest';
import { root } from '../../scripts/lib/paths.js';
import { follow } from '../support/launch.js';
import { descendantsOf, stillAlive } from '../support/processes.js';

function npmStart(env) {
  const headless = { DISPLAY: '', WAYLAND_DISPLAY: '' };
  const started = follow(
    spawn('npm', ['start'], { cwd: root, detached: true, env: { ...inject('electron').env, ...headless, ...env } }),
  );
  onTestFinished(started.kill);
  return started;
}

it('npm start opens the example with the harness up, and Ctrl-C leaves no process behind', async () => {
  const started = npmStart();
  const harness = await started.client();
  const [{ id: terminalId }] = (await harness.invoke('store:getState')).data.terminals;
  await harness.invoke('send-text-to-terminal-by-id', { terminalId, text: 'sleep 600', submit: true });

  const names = () => descendantsOf(started.child.pid).map(({ name }) => name);
  await expect.poll(names).toContain('sleep');
  if (process.platform === 'linux') expect(names()).toContain('Xvfb');
  const running = descendantsOf(started.child.pid);

  // A terminal sends Ctrl-C to the whole process group.
  process.kill(-started.child.pid, 'SIGINT');
  await expect.poll(() => stillAlive(running)).toEqual([]);
  expect(started.output()).not.toContain('FATAL');
});

it('npm start says what is wrong with ELECTRON_OVERRIDE_DIST_PATH', async () => {
  const started = npmStart({ ELECTRON_OVERRIDE_DIST_PATH: dirname(import.meta.filename) });
  await started.printed(/does not exist\. Point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron/);
  expect((await started.exited)[0]).toBe(1);
});
