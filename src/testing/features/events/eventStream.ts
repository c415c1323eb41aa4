import type { Writable } from 'node:stream';
import { now } from '../../../shared/clock.js';
import type { LogBuffer, LogFilter } from '../../../shared/logBuffer.js';
import type { Core } from '../../core/feature.js';
import { logsFeature } from '../logs/setup.js';
import { showEntry, traceTest, type TraceFilter } from '../trace/readTrace.js';
import { traceFeature } from '../trace/setup.js';
import type { Trace, TraceEntry } from '../trace/trace.js';

export interface EventFilter extends LogFilter, TraceFilter {
  only?: 'logs' | 'ipc';
}

/** How far a reader has come in the logs, and among the IPC entries that have ended. */
interface Position {
  log: number;
  ipc: number;
}

interface Event {
  kind: keyof Position;
  seq: number;
  time: number;
  json: () => string;
}

const FLUSH_EVERY_MS = 20;
const STALLED_AFTER_MS = 5000;
const HEARTBEAT_MS = 15_000;
/** A call that takes longer is shown as pending first. */
const PENDING_AFTER_MS = 500;

/**
 * Server-sent events for one reader. It holds no queue: it reads on from the logs and the trace when the socket has
 * room, so a slow reader costs the app nothing.
 */
export class EventStream {
  private readonly logs: LogBuffer;
  private readonly trace: Trace;
  private readonly position: Position;
  private readonly epoch: string;
  private pendingShownUpTo: number;
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private isBlocked = false;

  constructor(
    private readonly core: Core,
    private readonly filter: EventFilter,
    private readonly output: Writable,
    lastEventId: string | undefined,
  ) {
    const logs = (this.logs = core.get(logsFeature));
    const trace = (this.trace = core.get(traceFeature));
    this.epoch = core.startedAt.getTime().toString(36);
    this.position = lastEventId ? this.positionOf(lastEventId) : { log: logs.buffer.cursor, ipc: trace.endCursor };
    this.pendingShownUpTo = lastEventId ? 0 : trace.buffer.cursor;

    const soon = (): void => this.flushIn(FLUSH_EVERY_MS);
    const heartbeat = setInterval(() => this.isBlocked || this.write(':\n\n'), HEARTBEAT_MS);
    logs.on('added', soon);
    trace.on('added', soon).on('ended', soon);
    output.once('close', () => {
      logs.off('added', soon);
      trace.off('added', soon).off('ended', soon);
      clearInterval(heartbeat);
      clearTimeout(this.timer);
    });
    this.write(`: Logs and IPC follow.\n${this.idLine()}\n`);
    soon();
  }

  /** An id from before the app restarted means all that this process has. */
  private positionOf(id: string): Position {
    const [epoch, log, ipc] = id.trim().split('-');
    const { logs, trace } = this;
    if (epoch !== this.epoch) return { log: logs.earlierCursor, ipc: 0 };
    return { log: Math.min(Number(log) || 0, logs.buffer.cursor), ipc: Math.min(Number(ipc) || 0, trace.endCursor) };
  }

  private idLine(): string {
    return `id: ${this.epoch}-${this.position.log}-${this.position.ipc}\n`;
  }

  private flushIn(ms: number): void {
    if (this.isBlocked || now() + ms >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = now() + ms;
    this.timer = setTimeout(() => this.flush(), ms);
  }

  private flush(): void {
    this.dueAt = Infinity;
    const { logs, trace } = this;
    const { only } = this.filter;
    const entries = only === 'logs' ? [] : trace.buffer.after();
    const matches = traceTest(this.filter);
    const show = (entry: TraceEntry): string => JSON.stringify(showEntry(entry, this.core.redactor));
    const ended = entries.filter(({ endSeq }) => endSeq > this.position.ipc).sort((a, b) => a.endSeq - b.endSeq);
    this.reportDropped(ended);

    const logEvents = (only === 'ipc' ? [] : logs.matching(this.filter, this.position.log)).map(
      ({ seq, addedAt, json }): Event => ({ kind: 'log', seq, time: addedAt, json: () => json }),
    );
    const ipcEvents = ended.filter(matches).map((entry): Event => ({
      kind: 'ipc',
      seq: entry.endSeq,
      time: entry.startedAt + (entry.ms ?? 0),
      json: () => show(entry),
    }));
    for (const { kind, seq, json } of interleave(logEvents, ipcEvents)) {
      if (this.isBlocked) return;
      this.position[kind] = seq;
      this.write(`event: ${kind}\n${this.idLine()}data: ${json()}\n\n`);
    }
    Object.assign(this.position, { log: logs.buffer.cursor, ipc: trace.endCursor });

    for (const entry of entries.filter(({ seq, endSeq }) => endSeq === 0 && seq > this.pendingShownUpTo)) {
      const waitLeft = entry.startedAt + PENDING_AFTER_MS - now();
      if (waitLeft > 0 || this.isBlocked) return this.flushIn(waitLeft);
      this.pendingShownUpTo = entry.seq;
      if (matches(entry)) this.write(`event: ipc\n${this.idLine()}data: ${show(entry)}\n\n`);
    }
  }

  private reportDropped(ended: TraceEntry[]): void {
    const { position, filter, trace } = this;
    const logs = filter.only === 'ipc' ? 0 : this.logs.buffer.droppedAfter(position.log);
    const ipc = filter.only === 'logs' ? 0 : trace.endCursor - position.ipc - ended.length;
    if (logs + ipc === 0) return;
    position.log += logs;
    if (ipc > 0) position.ipc = (ended[0]?.endSeq ?? trace.endCursor + 1) - 1;
    this.write(`event: dropped\n${this.idLine()}data: ${JSON.stringify({ logs, ipc })}\n\n`);
  }

  private write(text: string): void {
    const { output } = this;
    if (output.writableEnded || output.write(text) || this.isBlocked) return;
    this.isBlocked = true;
    clearTimeout(this.timer);
    this.dueAt = Infinity;
    this.timer = setTimeout(() => output.destroy(), STALLED_AFTER_MS);
    output.once('drain', () => {
      this.isBlocked = false;
      this.flushIn(0);
    });
  }
}

/** By time, but each list stays in its own order, which the ids rest on. */
function* interleave(first: Event[], second: Event[]): Generator<Event> {
  let index = 0;
  for (const event of first) {
    while (index < second.length && (second[index] as Event).time < event.time) yield second[index++] as Event;
    yield event;
  }
  yield* second.slice(index);
}
