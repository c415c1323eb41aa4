import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { openWithoutPort, packagedApp } from '../support/packaged.js';

it('npm run package builds an example that works, holds no harness and opens no port', async () => {
  await promisify(execFile)('npm', ['run', 'package'], { cwd: root });
  const { executable, packed, harnessFiles } = await packagedApp(inRoot('release'), 'terminal-manager');
  expect(packed.filter((path) => !path.startsWith('dist-release'))).toEqual(['package.json']);
  expect(harnessFiles).toEqual([]);

  const { readMain, window } = await openWithoutPort(executable);
  expect(await readMain((electron) => electron.app.isPackaged)).toBe(true);
  await window.locator('.terminal-list-item').waitFor();
  await window.getByLabel('Command').fill('echo $((6*7))');
  await window.keyboard.press('Enter');
  await expect.poll(() => window.locator('#output').textContent()).toContain('\n42\n');
});
