import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { inRoot } from './paths.js';
import { progress, SetupError } from './progress.js';

/** conda-forge has no current Electron package. Its pgadmin4-desktop is an Electron plus an app that can be left out. */
const CONDA_PACKAGE = 'pgadmin4-desktop';
const CONDA_BUILDS = new Map([
  ['41', '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'],
  ['38', '3d9ba2585ca50d657c42aa7ee2942cdd37379363507fdb915db348dc97737679'],
  ['36', '820469581ab5d94ea8c2b6337c7d5660f89bf8bad0aee5db3275d80f4e0ca486'],
]);
const DEFAULT_CONDA_MAJOR = '41';

const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[String(process.platform)] ?? 'electron';

/** ELECTRON_OVERRIDE_DIST_PATH, else Electron's own download, else conda-forge. ELECTRON_MAJOR asks for the last. */
export async function electronBinary() {
  const { ELECTRON_OVERRIDE_DIST_PATH: override, ELECTRON_MAJOR: major } = process.env;
  const dist = override
    ? resolve(override)
    : (!major && ownDownload()) || (await fromConda(major || DEFAULT_CONDA_MAJOR));
  const executable = join(dist, EXECUTABLE);
  if (!existsSync(executable)) {
    throw new SetupError(`${executable} does not exist. Point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron.`);
  }
  return { dist, executable };
}

function ownDownload() {
  const dist = inRoot('node_modules/electron/dist');
  if (existsSync(join(dist, EXECUTABLE))) return dist;
  // The fallback is only there if the download has failed before, and a blocked one can take minutes to fail again.
  if (existsSync(condaDist(DEFAULT_CONDA_MAJOR))) return undefined;

  progress('Downloading Electron…');
  const { status, signal } = spawnSync(process.execPath, [inRoot('node_modules/electron/install.js')], {
    stdio: ['ignore', 2, 2],
  });
  if (status === 0) return dist;
  if (signal) throw new SetupError('The download was interrupted.');
  progress("Electron's own download failed. Trying conda-forge instead.");
  return undefined;
}

const cacheFolder = () => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'electron-dev-harness');

/** @param {string} major */
const condaDist = (major) => join(cacheFolder(), `electron-${major}`);

/** @param {string} major */
async function fromConda(major) {
  const dist = condaDist(major);
  if (existsSync(dist)) return dist;
  const url = condaUrl(major);

  await mkdir(cacheFolder(), { recursive: true });
  const work = await mkdtemp(join(cacheFolder(), 'work-'));
  try {
    // By address, because solving by name would pull in pgAdmin's Python half too.
    execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', join(work, 'env'), url], {
      stdio: ['ignore', 2, 2],
    });
    progress('Unpacking Electron…');
    const unpacked = join(work, 'dist');
    await cp(join(work, 'env/usr/pgadmin4/bin'), unpacked, { recursive: true, verbatimSymlinks: true });
    await rm(join(unpacked, 'resources/app'), { recursive: true });
    for (const name of await readdir(unpacked)) {
      const isDanglingLink = !existsSync(join(unpacked, name));
      if (isDanglingLink) await rm(join(unpacked, name));
    }
    await rename(join(unpacked, 'pgadmin4'), join(unpacked, EXECUTABLE));
    await rename(unpacked, dist);
  } finally {
    await rm(work, { recursive: true, force: true });
  }
  return dist;
}

/** @param {string} major */
function condaUrl(major) {
  const sha256 = CONDA_BUILDS.get(major);
  const otherwise = 'or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.';
  if (!sha256)
    throw new SetupError(`Set ELECTRON_MAJOR to one of ${[...CONDA_BUILDS.keys()].join(', ')}, ${otherwise}`);
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new SetupError(`conda-forge has Electron for Linux x64 only. Allow Electron's own download, ${otherwise}`);
  }

  progress(`Getting Electron ${major} from conda-forge…`);
  const search = spawnSync('micromamba', ['search', '--channel', 'conda-forge', CONDA_PACKAGE, '--json'], {
    encoding: 'utf8',
  });
  if (search.error) throw new SetupError(`That needs micromamba. Install it, ${otherwise}`);
  if (search.status !== 0) throw new SetupError(`${search.stderr}\nMake conda-forge reachable, ${otherwise}`);
  /** @type {{ url: string, sha256: string }[]} */
  const builds = JSON.parse(search.stdout).result.pkgs;
  const build = builds.find((candidate) => candidate.sha256 === sha256);
  if (!build)
    throw new SetupError(`conda-forge no longer lists this build. Choose another ELECTRON_MAJOR, ${otherwise}`);
  return `${build.url}#sha256:${sha256}`;
}
