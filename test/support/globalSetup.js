import { electronEnv, prepareElectron } from '../../scripts/electron.js';
import { buildExample } from '../../scripts/lib/buildExample.js';
import { buildPackage } from '../../scripts/lib/buildPackage.js';
import { requireBrowser, requireWindowManager } from '../../scripts/lib/linuxHost.js';
import { inRoot } from '../../scripts/lib/paths.js';
import { requireOption } from '../../src/cli/nodeOptions.ts';

export default async function setup(project) {
  await buildPackage();
  await buildExample({ release: false });
  const runtime = await prepareElectron();
  // Here, since two workers cannot install at once.
  if (process.platform === 'linux') requireWindowManager();
  project.provide('browser', requireBrowser());
  const shim = process.env.ELECTRON_SHIM ? requireOption(inRoot('test/support/newerElectron/main.cjs')) : '';
  const env = { ...electronEnv(runtime), DEV_HARNESS_PORT: '0', DEV_HARNESS_TOKEN: '', NODE_OPTIONS: shim };
  project.provide('electron', { executable: runtime.executable, flags: runtime.flags, env });
  return runtime.stop;
}
