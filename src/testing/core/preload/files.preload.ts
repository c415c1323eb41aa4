// A preload with no sandbox may write files itself, as one with electron-store does.
import { DormantHook } from '../dormantHook.js';
import { coverFileCalls, empties, followCall, type FileHook } from '../fileCalls.js';
import { tell } from './ipcRenderer.preload.js';
import { onWork } from './requestIds.preload.js';

/** A page that shares the built-ins could replace one and be handed a function of a module, which it may not have. */
export const mayWatchModules = (): boolean => !process.sandboxed && (process.contextIsolated || 'require' in window);

/** Reports the calls that name a file by its path, and that begin while the page works for a request. */
export function reportFileChanges(): void {
  if (!mayWatchModules() || !process.getBuiltinModule) return;
  const fs = process.getBuiltinModule('node:fs');
  const hook: FileHook = new DormantHook();
  coverFileCalls(hook, fs);
  const pathOf = (given: unknown): string | undefined =>
    typeof given === 'string' ? process.getBuiltinModule('node:path').resolve(given) : undefined;

  let isInside = false;
  const watchFor = (requestId: string): void =>
    hook.wake(([call], original, self, args) => {
      const path = pathOf(args[call === 'copy' ? 1 : 0]);
      if (isInside || path === undefined || (call === 'open' && !empties(args[1], fs.constants.O_TRUNC)))
        return original.apply(self, args);
      const op = call === 'rename' || call === 'delete' ? call : 'write';
      const to = call === 'rename' ? pathOf(args[1]) : undefined;
      isInside = true;
      try {
        const end = (error?: string): void => tell({ kind: 'file', requestId, op, path, to, error });
        return followCall((given) => original.apply(self, given), args, end);
      } finally {
        isInside = false;
      }
    });
  onWork((requestId) => (requestId ? watchFor(requestId) : hook.sleep()));
}
