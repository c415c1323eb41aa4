import { homedir } from 'node:os';
import { join } from 'node:path';

/** By the home folder alone. TMPDIR and the XDG variables often differ between a person's shell and an agent's. */
export const inCacheFolder = (...names: string[]): string =>
  join(homedir(), '.cache', 'electron-dev-harness', ...names);
