// What lets the gateway tell that main is blocked, and where.
import { app, dialog } from 'electron';
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { BEAT_EVERY_MS, STACK_READER } from '../../shared/gateway/protocol.js';
import { stackAbove } from '../../shared/stackAbove.js';
import type { Core } from '../core/feature.js';
import { watchCalls } from '../core/listeners.js';

const FRAMES_READ = 30;
const SYNC_SPAWNS = ['execSync', 'execFileSync', 'spawnSync'];
const SYNC_DIALOGS = ['showMessageBoxSync', 'showOpenDialogSync', 'showSaveDialogSync', 'showErrorBox'];

export function showVitalSigns({ gateway }: Core): void {
  const beat = (): void => gateway.send({ kind: 'beat', name: app.getName() });
  setInterval(beat, BEAT_EVERY_MS).unref();
  gateway.on('ping', beat);

  const readStack = (): string[] =>
    stackAbove(readStack, FRAMES_READ)
      .filter((frame) => frame.getFileName())
      .map(String);
  Object.defineProperty(globalThis, Symbol.for(STACK_READER), { value: readStack });

  // Inside these main cannot be asked, so it says beforehand where it is going.
  const announce = (holder: object, method: string, call: string): void =>
    watchCalls(holder, method, {
      before: () => gateway.send({ kind: 'native', native: { call, stack: readStack() } }),
      always: () => gateway.send({ kind: 'native' }),
    });
  for (const method of SYNC_SPAWNS) announce(childProcess, method, method);
  for (const method of SYNC_DIALOGS) announce(dialog, method, `dialog.${method}`);
  syncBuiltinESMExports();
}
