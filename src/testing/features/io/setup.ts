import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { DormantHook } from '../../core/dormantHook.js';
import { defineFeature } from '../../core/feature.js';
import { networkTapFeature } from '../networkTap/setup.js';
import { OpenFiles } from './openFiles.js';

/** What a call does to the file that its first argument names, or for `copy` and `rename` its second. */
export type FileCall = 'write' | 'open' | 'copy' | 'rename' | 'delete' | 'stream' | 'handle' | 'flush';

const FILE_CALLS: [FileCall, string[]][] = [
  ['write', ['writeFile', 'appendFile', 'truncate', 'write', 'writev', 'ftruncate']],
  ['open', ['open']],
  ['copy', ['copyFile', 'cp', 'link', 'symlink']],
  ['rename', ['rename']],
  ['delete', ['unlink', 'rm', 'rmdir']],
];
const HANDLE_METHODS = ['write', 'writev', 'writeFile', 'appendFile', 'truncate'];

export type FileHook = DormantHook<[call: FileCall, method: string]>;

/** Only what must be in place before the app's modules load. It sleeps until a request asks for effects. */
export const ioFeature = defineFeature({
  needs: [networkTapFeature],
  setup() {
    const files: FileHook = new DormantHook();
    const openFiles = new OpenFiles((handles) => {
      for (const method of HANDLE_METHODS) files.cover(handles, method, ['handle', method]);
    });
    const { promises } = fs;
    for (const [call, methods] of FILE_CALLS) {
      for (const method of methods) {
        files.cover(fs, method, [call, method]);
        files.cover(fs, `${method}Sync`, [call, `${method}Sync`]);
        files.cover(promises, method, [call, method]);
      }
    }
    const syncSpawns = new DormantHook<string>();
    for (const method of ['execSync', 'execFileSync', 'spawnSync']) syncSpawns.cover(childProcess, method, method);
    syncBuiltinESMExports();
    return { files, openFiles, syncSpawns };
  },
});
