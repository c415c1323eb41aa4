import { spawn } from 'node:child_process';
import { inject } from 'vitest';
import { follow } from './launch.js';

/** Without one, no window on the file's display can be minimised. */
export async function startWindowManager(onCleanUp) {
  if (process.platform !== 'linux') return;

  const { env } = inject('electron');
  const manager = follow(spawn('openbox', ['--sm-disable', '--startup', 'echo managing'], { env, detached: true }));
  onCleanUp(manager.kill);
  await manager.printed(/managing/);
}
