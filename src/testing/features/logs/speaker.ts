import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../ipc/envelope.js';
import { MAX_ENTRIES, type LogRecord } from '../../../shared/logBuffer.js';
import type { Json, JsonObject } from '../../../shared/values/json.js';
import type { Origin, SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import type { AppLogs } from './appLogs.js';
import type { Backlog } from './backlog.js';
import type { Said } from './output/jsonRecord.js';
import { LineReader } from './output/lineReader.js';
import type { Fd } from './output/outputTap.js';

/** Node prints two of these for a rejection: the error, and a lecture. */
const REJECTION_WARNING = /^\(node:\d+\) UnhandledPromiseRejectionWarning: (Unhandled promise rejection\. This)?/;
const TRACE_TIP = /\n\(Use `.* --trace-warnings \.\.\.` to show where the warning was created\)$/;
const MAX_STACK_DEPTH = 4;
/** A line that main passes on follows at once. Later, the same words are main's own. */
const RELAYED_WITHIN_MS = 2000;

interface Who extends Pick<LogRecord, 'source' | 'from'> {
  pid?: number;
  /** Its output comes to main, which may print it again. */
  isPiped?: boolean;
  origin?: Origin;
}

/** The voice in the logs of something that runs Node: main, one of its threads or a utility process. */
export class Speaker {
  private readonly readers: Partial<Record<Fd, LineReader>> = {};

  constructor(
    private readonly logs: AppLogs,
    private readonly places: SourcePlaces,
    readonly who: Who,
    /** For one whose floods would stall main. */
    private readonly backlog?: Backlog,
  ) {}

  /** Whatever `read` throws stays out of the app. */
  say(read: () => Said | undefined, isError = false): void {
    if (this.backlog) this.backlog.push({ add: () => this.add(read), isError });
    else this.add(read);
  }

  expectRelay(text: string): void {
    if (this.who.isPiped) this.logs.echoes.expect(text, RELAYED_WITHIN_MS);
  }

  private add(read: () => Said | undefined): void {
    const { source, from } = this.who;
    try {
      const heard = read();
      const said = heard && this.withoutWarning(heard);
      if (!said) return;
      const fields = this.mapStackFields(said.fields ?? {}, 0) as JsonObject;
      this.logs.add({ ...said, msg: this.mapStacks(said.msg), fields, source, from });
    } catch (error) {
      this.logs.add({ level: 'warn', source, from, msg: `A log line could not be read: ${messageOf(error)}` });
    }
  }

  /** For text that has gone to a stream. */
  write(fd: Fd, text: string): void {
    const { logs, who } = this;
    (this.readers[fd] ??= new LineReader(fd, {
      pid: () => who.pid,
      noteLine: (line) => this.expectRelay(line),
      isEcho: who.source === 'main' ? (line) => logs.echoes.take(line) : undefined,
      hear: (entries) => {
        if (entries.length > MAX_ENTRIES) logs.buffer.skip(entries.length - MAX_ENTRIES);
        for (const read of entries.slice(-MAX_ENTRIES)) this.say(read, fd === 2);
      },
    })).write(text);
  }

  /** Logs the lines that have no end yet. */
  flush(fds: Fd[] = [1, 2]): void {
    for (const fd of fds) this.readers[fd]?.flush();
  }

  /** In main the rejection itself is logged. Elsewhere this warning is all that tells of it. */
  private withoutWarning(said: Said): Said | undefined {
    const [start, isLecture] = REJECTION_WARNING.exec(said.msg) ?? [];
    if (!start) return said;
    if (isLecture || this.who.source === 'main') return undefined;
    const msg = `Uncaught (in promise) ${said.msg.slice(start.length).replace(TRACE_TIP, '')}`;
    return { ...said, level: 'error', msg, fields: { kind: 'uncaught' } };
  }

  private mapStacks(text: string): string {
    // The console greys some frames.
    return text.includes('  at ') ? this.places.inText(stripVTControlCharacters(text), this.who.origin) : text;
  }

  private mapStackFields(value: Json, depth: number): Json {
    if (typeof value !== 'object' || value === null || depth > MAX_STACK_DEPTH) return value;
    for (const [key, item] of Object.entries(value)) {
      if (key === 'stack' && typeof item === 'string') Object.assign(value, { stack: this.mapStacks(item) });
      else this.mapStackFields(item, depth + 1);
    }
    return value;
  }
}
