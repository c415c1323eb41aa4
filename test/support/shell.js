import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a line in a POSIX shell, which on Windows comes with Git. */
export const inShell = (line, options) => promisify(execFile)('sh', ['-c', line], options);
