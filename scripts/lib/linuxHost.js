import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { progress, SetupError } from './progress.js';

/** @param {string} command */
const isOnPath = (command) => spawnSync('sh', ['-c', 'command -v "$0"', command]).status === 0;

/**
 * Installs what is missing as root, and otherwise says which command would.
 * @param {string} executable
 * @param {boolean} needsXvfb
 */
export function requireSystemPackages(executable, needsXvfb) {
  const libraries = spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout?.match(/\S+(?= => not found)/g) ?? [];
  const lacksXvfb = needsXvfb && !isOnPath('Xvfb');
  const missing = [...new Set(libraries), ...(lacksXvfb ? ['Xvfb'] : [])].join(', ');
  if (!missing) return;
  install(`Electron needs ${missing}`, () => [
    ...(libraries.length > 0 ? ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'].map(currentName) : []),
    ...(lacksXvfb ? ['xvfb'] : []),
    'fonts-dejavu-core',
  ]);
}

/** Without a window manager, no window can be minimised. */
export function requireWindowManager() {
  const missing = ['Xvfb', 'openbox'].filter((command) => !isOnPath(command));
  if (missing.length > 0) install(`The tests need ${missing.join(' and ')}`, () => ['xvfb', 'openbox']);
}

/** The path of a Chromium or Chrome, for the dashboard's tests. */
export function requireBrowser() {
  const find = () =>
    spawnSync('sh', ['-c', 'command -v chromium || command -v chromium-browser || command -v google-chrome'], {
      encoding: 'utf8',
    }).stdout?.trim();
  if (!process.env.CHROME_PATH && !find()) install('The tests need Chromium, or CHROME_PATH', () => ['chromium']);
  return process.env.CHROME_PATH || find();
}

/**
 * @param {string} need
 * @param {() => string[]} packages Asked once the package lists are there.
 */
function install(need, packages) {
  if (!isOnPath('apt-get')) throw new SetupError(`${need}. Install that with your package manager.`);
  if (process.getuid?.() !== 0) throw new SetupError(`${need}. Run:\n  sudo apt-get install ${packages().join(' ')}`);
  progress(`${need}. Installing…`);
  execFileSync('apt-get', ['update', '-qq'], { stdio: ['ignore', 2, 2] });
  execFileSync('apt-get', ['install', '--yes', '-qq', ...packages()], {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

/**
 * Debian 13 and Ubuntu 24.04 renamed some libraries.
 * @param {string} name
 */
const currentName = (name) => (spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name);

/** Starts a virtual display that only this user can reach. */
export async function startXvfb() {
  const folder = await mkdtemp(join(tmpdir(), 'xvfb-'));
  const authority = join(folder, 'Xauthority');
  await writeFile(authority, authorityEntry());

  const args = ['-displayfd', '1', '-auth', authority, '-nolisten', 'tcp', '-noreset', '-screen', '0', '1600x1000x24'];
  // Out of Ctrl-C's reach, since Electron aborts if its display goes first. It ends when its standard input closes,
  // which also happens if this process is killed.
  const script = 'exec 3<&0; (read _ <&3; kill $$) >/dev/null & exec Xvfb "$@"';
  const xvfb = spawn('sh', ['-c', script, 'sh', ...args], { stdio: ['pipe', 'pipe', 'ignore'], detached: true });
  const exited = once(xvfb, 'exit');
  const cleanUp = () => {
    xvfb.stdin.destroy();
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', cleanUp);

  const number = await Promise.race([once(xvfb.stdout, 'data'), exited.then(() => undefined)]);
  if (!number) throw new SetupError('Xvfb did not start. Run it by hand to see why, or set DISPLAY.');
  return {
    env: { DISPLAY: `:${String(number).trim()}`, XAUTHORITY: authority },
    async stop() {
      process.off('exit', cleanUp);
      cleanUp();
      await exited;
    },
  };
}

/** An Xauthority record for any address and display: a family, then four fields that each follow their length. */
function authorityEntry() {
  const anyFamily = Buffer.from([0xff, 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([anyFamily, ...fields.flatMap((field) => [Buffer.from([0, field.length]), field])]);
}
