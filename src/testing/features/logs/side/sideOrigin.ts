import { RunningScript } from '../../../core/sourceMaps/runningScript.js';
import type { Origin } from '../../../core/sourceMaps/sourcePlaces.js';

/** For the stacks of a thread or a process that starts now, whose scripts main has not loaded. */
export function sideOrigin(): Origin {
  const startedAt = Date.now();
  const scripts = new Map<string, RunningScript>();
  return {
    file: (path) => scripts.get(path) ?? scripts.set(path, RunningScript.fromDisk(path, startedAt)).get(path),
  };
}
