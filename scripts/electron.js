// Gets a machine ready to run Electron, for `npm start`, the tests and the benchmark.
import { electronBinary } from './lib/electronBinary.js';
import { requireSystemPackages, startXvfb } from './lib/linuxHost.js';
import { progress } from './lib/progress.js';

/**
 * @typedef {object} ElectronRuntime
 * @property {string} executable
 * @property {string[]} flags
 * @property {Record<string, string>} env What Electron needs on top of this process's environment.
 * @property {() => Promise<void>} stop Ends the virtual display, if one was started.
 */

/** @returns {Promise<ElectronRuntime>} */
export async function prepareElectron() {
  const { executable } = await electronBinary();
  const isLinux = process.platform === 'linux';
  const needsDisplay = isLinux && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (isLinux) requireSystemPackages(executable, needsDisplay);
  if (needsDisplay) progress('There is no display, so starting Xvfb…');
  const display = needsDisplay ? await startXvfb() : undefined;

  return {
    executable,
    flags: [
      // Chromium refuses to start as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      // A virtual display has no GPU and no D-Bus, and Chromium would say so at length.
      ...(display ? ['--disable-gpu', '--log-level=3'] : []),
    ],
    env: display?.env ?? {},
    stop: async () => display?.stop(),
  };
}

/**
 * Editors that are built on Electron set ELECTRON_RUN_AS_NODE in their terminals, which would start a plain Node.
 * @param {Pick<ElectronRuntime, 'env'>} runtime
 */
export function electronEnv(runtime) {
  const env = { ...process.env, ...runtime.env };
  delete env.ELECTRON_RUN_AS_NODE;
  return env;
}
