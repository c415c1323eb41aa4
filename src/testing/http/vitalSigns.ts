// What lets the gateway tell that main is blocked, and where.
import { app, dialog } from 'electron';
import childProcess from 'node:child_process';
import { BEAT_EVERY_MS, STACK_READER } from '../../shared/gateway/protocol.js';
import { orUndefined } from '../../shared/orUndefined.js';
import { ANONYMOUS } from '../../shared/scriptNames.js';
import { stackAbove } from '../../shared/stackAbove.js';
import { formatFrames, isHarnessCode, type StackFrame } from '../../shared/stacks.js';
import type { Core } from '../core/feature.js';
import { watchCalls } from '../core/listeners.js';

const FRAMES_READ = 30;
const SYNC_SPAWNS = ['execSync', 'execFileSync', 'spawnSync'];
const SYNC_DIALOGS = ['showMessageBoxSync', 'showOpenDialogSync', 'showSaveDialogSync', 'showErrorBox'];

export function showVitalSigns({ gateway, pages, places }: Core): void {
  const beat = (): void =>
    gateway.send({ kind: 'beat', name: app.getName(), trouble: pages.whyNoWindow()?.failure.reply.reason });
  setInterval(beat, BEAT_EVERY_MS).unref();
  gateway.on('ping', beat);

  const readStack = (): string[] => {
    const frames = stackAbove(readStack, FRAMES_READ).map(frameOf);
    // The first are those of the harness's own way here.
    const own = frames.findIndex(({ path }) => path !== ANONYMOUS && !isHarnessCode(path));
    const located = frames.slice(Math.max(0, own)).map((frame) => places.locate(frame));
    return own < 0 ? [] : formatFrames(located, app.getAppPath());
  };
  Object.defineProperty(globalThis, Symbol.for(STACK_READER), { value: readStack });

  // Inside these main cannot be asked, so it says beforehand where it is going.
  const announce = (holder: object, method: string, call: string): void =>
    watchCalls(holder, method, {
      before: () => gateway.send({ kind: 'native', native: { call, stack: orUndefined(readStack) ?? [] } }),
      always: () => gateway.send({ kind: 'native' }),
    });
  for (const method of SYNC_SPAWNS) announce(childProcess, method, method);
  for (const method of SYNC_DIALOGS) announce(dialog, method, `dialog.${method}`);
}

const frameOf = (site: NodeJS.CallSite): StackFrame => ({
  name: site.getFunctionName() ?? undefined,
  path: site.getFileName() || ANONYMOUS,
  line: site.getLineNumber() ?? undefined,
  column: site.getColumnNumber() ?? undefined,
});
