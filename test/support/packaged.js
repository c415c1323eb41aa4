import { extractFile, listPackage, statFile, uncache } from '@electron/asar';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { freePort } from './launch.js';
import { launchWithPlaywright } from './playwright.js';

/** Text that only the code in `src/testing` has. */
const HARNESS_CODE = /\/ipc\/invoke|X-Harness-App|electron-dev-harness\.page|DEV_HARNESS_PORT/;

/** What electron-builder left in a folder. */
export async function packagedApp(outputFolder, executableName) {
  const files = await readdir(outputFolder, { recursive: true });
  const asar = join(
    outputFolder,
    files.find((file) => basename(file) === 'app.asar'),
  );
  const contents = dirname(dirname(asar));
  const executable =
    process.platform === 'darwin'
      ? join(contents, 'MacOS', (await readdir(join(contents, 'MacOS')))[0])
      : join(contents, executableName);

  uncache(asar);
  const packed = listPackage(asar)
    .map((path) => path.slice(1))
    .filter((path) => !statFile(asar, path).files);
  const harnessFiles = packed.filter((path) => HARNESS_CODE.test(extractFile(asar, path).toString()));
  return { executable, packed, harnessFiles };
}

/** Opens a packaged app in an environment that asks for the harness, and checks that it listens nowhere. */
export async function openWithoutPort(executable) {
  const env = {
    DEV_HARNESS_PORT: String(await freePort()),
    DEV_HARNESS_TOKEN: 'x',
    NODE_ENV: 'development',
    ELECTRON_IS_DEV: '1',
  };
  const opened = await launchWithPlaywright([], { executable, env });
  await opened.window.waitForLoadState();
  expect(await opened.listeningPorts()).toEqual([]);
  return opened;
}
