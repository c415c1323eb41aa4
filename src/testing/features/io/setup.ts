import { DormantHook } from '../../core/dormantHook.js';
import { defineFeature } from '../../core/feature.js';
import { coverFileCalls, type FileHook } from '../../core/fileCalls.js';
import { networkTapFeature } from '../networkTap/setup.js';
import { OpenFiles } from './openFiles.js';

const HANDLE_METHODS = ['write', 'writev', 'writeFile', 'appendFile', 'truncate'];

/** Only what must be in place before the app's modules load. It sleeps until a request asks for effects. */
export const ioFeature = defineFeature({
  needs: [networkTapFeature],
  setup() {
    // An import would be built as a copy of each, at the app's start.
    const fs = process.getBuiltinModule('node:fs');
    const childProcess = process.getBuiltinModule('node:child_process');
    const files: FileHook = new DormantHook();
    const openFiles = new OpenFiles(fs, (handles) => {
      for (const method of HANDLE_METHODS) files.cover(handles, method, ['handle', method]);
    });
    coverFileCalls(files, fs);
    const syncSpawns = new DormantHook<string>();
    for (const method of ['execSync', 'execFileSync', 'spawnSync']) syncSpawns.cover(childProcess, method, method);
    return { files, openFiles, syncSpawns };
  },
});
