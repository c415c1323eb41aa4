import { foldIntoLast } from '../../../shared/logRepeats.js';
import { Acts } from '../io/acts.js';
import { NativeActs } from '../native/nativeActs.js';
import type { TraceEntry } from '../trace/trace.js';

const MAX_ENTRIES = 100;

/** What one request has caused so far. */
export class Effects {
  /** As JSON text. */
  readonly logs: string[] = [];
  readonly ipc: TraceEntry[] = [];
  readonly io = new Acts();
  readonly native = new NativeActs();
  readonly omitted = { logs: 0, ipc: 0 };
  private repeats = 0;

  get count(): number {
    const acts = this.io.changes + this.native.count;
    return this.logs.length + this.repeats + this.ipc.length + this.omitted.logs + this.omitted.ipc + acts;
  }

  addLog(json: string): void {
    if (this.omitted.logs === 0 && foldIntoLast(this.logs, json)) this.repeats++;
    else if (this.logs.length < MAX_ENTRIES) this.logs.push(json);
    else this.omitted.logs++;
  }

  addIpc(entry: TraceEntry): void {
    if (this.ipc.length < MAX_ENTRIES) this.ipc.push(entry);
    else this.omitted.ipc++;
  }
}
