import type { Protocol } from 'devtools-protocol';
import { perObject } from '../../../shared/perObject.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';

export interface Counted {
  scriptId: string;
  name: string;
  from: number;
  to: number;
  /** 0 for a function that may have run uncounted. */
  count: number;
}

/** V8 has one set of counters for a process, and a reading resets it. So each reading goes to all who are counting. */
const countersOf = perObject((target: DebugTarget) => {
  const counters = new Set<CallCounter>();
  target.on('reset', () => counters.clear());
  return counters;
});

/** Counts the calls in one process, from `start` to `stop`. */
export class CallCounter {
  private readonly counted = new Map<string, Counted>();
  private readonly all: Set<CallCounter>;

  constructor(private readonly process: RecordedProcess) {
    this.all = countersOf(process.lead);
  }

  start(): Promise<unknown> {
    const { send } = this.process;
    const starting =
      this.all.size > 0
        ? [this.read()]
        : [send('Profiler.enable'), send('Profiler.startPreciseCoverage', { callCount: true })];
    if (!this.process.isLost) this.all.add(this);
    return Promise.all(starting);
  }

  async stop(): Promise<Counted[]> {
    const reading = this.read();
    const isLast = this.all.delete(this) && this.all.size === 0;
    const [, uncounted] = await Promise.all([reading, isLast ? this.turnOff() : []]);
    this.add(uncounted, () => 0);
    return [...this.counted.values()];
  }

  private async read(): Promise<void> {
    const readers = [...this.all];
    const { result } = await this.process.send('Profiler.takePreciseCoverage');
    for (const reader of readers) reader.add(result, (count) => count);
  }

  /**
   * V8 gives counters to the functions that are in the heap when it starts, and to those that it compiles later. That
   * leaves out a callback that had run a few times before, and is created anew. With the counters just reset, such
   * callbacks are all that a look at the heap still finds to have ever run.
   */
  private async turnOff(): Promise<Protocol.Profiler.ScriptCoverage[]> {
    const { send } = this.process;
    const [, { result }] = await Promise.all([
      send('Profiler.stopPreciseCoverage'),
      send('Profiler.getBestEffortCoverage'),
      send('Profiler.disable'),
    ]);
    return result;
  }

  private add(scripts: Protocol.Profiler.ScriptCoverage[], weigh: (count: number) => number): void {
    for (const { scriptId, functions } of scripts) {
      const script = this.process.scripts.get(scriptId);
      if (!script || script.library) continue;
      for (const { functionName: name, ranges } of functions) {
        const { startOffset: from, endOffset: to, count } = ranges[0] as Protocol.Profiler.CoverageRange;
        if (count === 0) continue;
        const key = `${scriptId} ${from} ${to}`;
        this.counted.set(key, { scriptId, name, from, to, count: (this.counted.get(key)?.count ?? 0) + weigh(count) });
      }
    }
  }
}
