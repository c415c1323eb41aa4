import { _electron } from 'playwright';
import { inject, onTestFinished } from 'vitest';
import { tempFolder } from './appFolder.js';
import { LISTENING } from './network.js';
import { remove } from './launch.js';

/** Opens an app under Playwright, which sees the window by a way of its own. */
export async function launchWithPlaywright(args, { executable, env } = {}) {
  const electron = inject('electron');
  const profile = await tempFolder();
  const app = await _electron.launch({
    executablePath: executable ?? electron.executable,
    args: [...args, ...electron.flags, `--user-data-dir=${profile}`],
    env: { ...electron.env, ...env },
  });
  onTestFinished(() => app.close().then(() => remove(profile)));
  /** V8 may collect the result before Playwright has it. Reading again does no harm. */
  const readMain = (read) =>
    app
      .evaluate(read)
      .catch((error) => (/garbage collected/.test(error.message) ? readMain(read) : Promise.reject(error)));
  const listeningPorts = async () => [...new Set((await readMain(LISTENING)).map(({ port }) => port))];
  return { app, window: await app.firstWindow(), readMain, listeningPorts };
}
