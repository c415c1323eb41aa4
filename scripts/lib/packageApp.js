import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { electronBinary } from './electronBinary.js';
import { inRoot } from './paths.js';

/**
 * Runs electron-builder on a project with the Electron that is at hand, so that it downloads nothing.
 * @param {string} projectDir
 * @param {import('node:child_process').StdioOptions} stdio
 */
export async function packageApp(projectDir, stdio = 'inherit') {
  const { dist } = await electronBinary();
  const version = (await readFile(join(dist, 'version'), 'utf8')).trim().replace(/^v/, '');
  const args = ['--dir', `--config.electronDist=${dist}`, `--config.electronVersion=${version}`];
  const builder = spawn(process.execPath, [inRoot('node_modules/electron-builder/cli.js'), ...args], {
    cwd: projectDir,
    stdio,
  });
  const [status] = await once(builder, 'exit');
  if (status !== 0) throw new Error(`electron-builder failed with status ${status}.`);
}
