import { app } from 'electron';
import { waitForThreads } from '../../shared/startThread.js';
import { watchCalls } from './listeners.js';

let isGuarded = false;

/** Before `ready` an exit ends the process on the spot, and a thread that is still starting would then abort it. */
export function guardEarlyExit(): void {
  if (isGuarded) return;
  isGuarded = true;
  for (const holder of [app, process]) watchCalls(holder, 'exit', { before: () => app.isReady() || waitForThreads() });
}
