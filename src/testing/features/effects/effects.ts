import { Acts } from '../io/acts.js';
import type { TraceEntry } from '../trace/trace.js';

const MAX_ENTRIES = 100;

/** What one request has caused so far. */
export class Effects {
  /** As JSON text. */
  readonly logs: string[] = [];
  readonly ipc: TraceEntry[] = [];
  readonly io = new Acts();
  readonly omitted = { logs: 0, ipc: 0 };
  /** What async listeners have returned. Nothing else would wait for them. */
  readonly unfinished: Promise<unknown>[] = [];

  get count(): number {
    return this.logs.length + this.ipc.length + this.omitted.logs + this.omitted.ipc + this.io.changes;
  }

  addLog(json: string): void {
    if (this.logs.length < MAX_ENTRIES) this.logs.push(json);
    else this.omitted.logs++;
  }

  addIpc(entry: TraceEntry): void {
    if (this.ipc.length < MAX_ENTRIES) this.ipc.push(entry);
    else this.omitted.ipc++;
  }

  /** The app's rejection stays unhandled, as it would be. */
  waitFor(returned: unknown): void {
    if (!(returned instanceof Promise)) return;
    this.unfinished.push(new Promise<void>((resolve) => void returned.finally(resolve)));
  }
}
