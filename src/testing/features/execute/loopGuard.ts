// What the checks in a caller's loops call. It runs in pages too.
import { stackAbove } from '../../../shared/stackAbove.js';

const MAX_STRIDE = 1023;
const MAX_FRAMES = 500;
/** Code that is only waiting is disarmed within this time of its deadline. */
const GRACE_MS = 25;

interface Armed {
  stopAt: number;
  checkedAt: number;
  hasStopped: boolean;
}

const armed: Record<string, Armed | undefined> = {};

export const scriptNameOf = (id: string): string => `harness-code-${id}`;

/** Below Node's inspector lies the harness. A throw would end any function of the app's above that. */
function isOnlyCallersCode(): boolean {
  const frames = stackAbove(check, MAX_FRAMES);
  for (const frame of frames) {
    const script = frame.getScriptNameOrSourceURL();
    if (script?.startsWith('node:inspector')) return true;
    const isBuiltIn = script ? script.startsWith('node:') : frame.getLineNumber() === null;
    if (!isBuiltIn && !script?.startsWith(scriptNameOf(''))) return false;
  }
  return frames.length > 0 && frames.length < MAX_FRAMES;
}

/** Returns how many rounds the loop may go before its next check. */
function check(id: string, stride: number): number {
  const state = armed[id];
  if (!state) return MAX_STRIDE;
  const time = Date.now();
  const isQuick = time - state.checkedAt <= 1;
  state.checkedAt = time;
  if (time <= state.stopAt) return isQuick ? Math.min(2 * stride + 1, MAX_STRIDE) : 0;
  if (!isOnlyCallersCode()) return MAX_STRIDE;
  state.hasStopped = true;
  throw new Error("The harness has stopped this loop at its request's deadline.");
}

export const loops = {
  check,
  arm(id: string, ms: number): void {
    armed[id] = { stopAt: Date.now() + ms + GRACE_MS, checkedAt: 0, hasStopped: false };
  },
  /** Tells whether a loop was stopped. Functions that the code has left behind run unchecked from now on. */
  disarm(id: string): boolean {
    const hasStopped = armed[id]?.hasStopped === true;
    delete armed[id];
    return hasStopped;
  },
};
