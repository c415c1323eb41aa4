import { spawn } from 'node:child_process';
import { startXvfb } from '../../scripts/lib/linuxHost.js';
import { follow } from './launch.js';

/** The environment for a display of its own, on which windows can be minimised and no other test takes the focus. */
export async function managedDisplay(onCleanUp) {
  if (process.platform !== 'linux') return {};

  const display = await startXvfb();
  onCleanUp(display.stop);
  const env = { ...process.env, ...display.env };
  const manager = follow(spawn('openbox', ['--sm-disable', '--startup', 'echo managing'], { env, detached: true }));
  onCleanUp(manager.kill);
  await manager.printed(/managing/);
  return { ...display.env, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
}
