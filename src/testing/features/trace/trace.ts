import { EventEmitter } from 'node:events';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import { now } from '../../../shared/clock.js';
import { MIB } from '../../../shared/limits.js';
import { RingBuffer } from '../../../shared/ringBuffer.js';
import { briefly } from '../../../shared/values/briefly.js';
import { clip } from '../../../shared/values/json.js';
import { Previewer } from '../../../shared/values/preview.js';
import { operationOf, type IpcCall, type PostedMessage } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import type { RequestScope } from '../../core/requests/requestScope.js';

const MAX_ENTRIES = 2000;
const MAX_TOTAL_BYTES = 16 * MIB;
const VALUE_BUDGET = 2000;
const MAX_TEXT_LENGTH = 500;
/** Listing this many keys takes a share of the call's time, so that channel's values go unread for a while. */
const COSTLY_KEYS = 2000;
const PAUSE_A_KEY_MS = 0.05;
const UNREAD = '{"$js":"Cut"}';

export const TRACE_TYPES = [...CHANNEL_TYPES, 'port', 'utility'] as const;
type TraceType = (typeof TRACE_TYPES)[number];

/** Values are JSON text, which holds on to none of the app's objects. They are masked when they are read. */
export interface TraceEntry {
  readonly seq: number;
  readonly type: TraceType;
  readonly channel: string;
  readonly procedure: string | undefined;
  readonly window: number | undefined;
  readonly startedAt: number;
  readonly args: string;
  readonly hasScope: boolean;
  /** What only some kinds of message have. */
  readonly marks: Marks | undefined;
  /** Of the send that this push answers. */
  requestArgs?: string;
  result: string | undefined;
  /** What was thrown. */
  error: string | undefined;
  hasFailed: boolean;
  hadFault: boolean;
  ms: number | undefined;
  /** Its place among the entries that have ended, or 0 while it is pending. */
  endSeq: number;
}

interface Marks {
  sync?: true;
  unsent?: true;
  /** The `seq` of the send that this push answers. */
  replyTo?: number;
  direction?: PostedMessage['direction'];
  port?: number;
  pid?: number;
}

interface Message {
  type: TraceType;
  channel: string;
  procedure?: string;
  window?: number;
  /** Or a preview of them, as JSON. */
  args: unknown[] | string;
  scope?: RequestScope;
  requestArgs?: string;
}

/** On the call itself, since a WeakMap with a new key for each call slows every garbage collection. */
const ENTRY = Symbol('entry');
type Traced = IpcCall & { [ENTRY]?: TraceEntry };

const SYNC: Marks = { sync: true };

/** The newest IPC messages in both directions, bounded in number and in size. */
export class Trace extends EventEmitter<{ added: [TraceEntry, RequestScope | undefined]; ended: [TraceEntry] }> {
  readonly buffer = new RingBuffer<TraceEntry>(MAX_ENTRIES, MAX_TOTAL_BYTES);
  readonly entryOf = { get: (call: Traced): TraceEntry | undefined => call[ENTRY] };
  private readonly pausedUntil = new Map<string, number>();
  private costlyCallAt = 0;
  endCursor = 0;

  constructor(tap: IpcTap) {
    super();
    // One listener for each event stream.
    this.setMaxListeners(0);
    tap.on('started', (call) => {
      const entry = this.add(call, call.startedAt, call.isSync ? SYNC : undefined);
      entry.hadFault = call.interception?.name === 'fault';
      (call as Traced)[ENTRY] = entry;
    });
    tap.on('ended', (call) => this.endCall(call));
    tap.on('failed', (call) => this.noteFailure(call, this.entryOf.get(call)));
    tap.on('answeredLate', (call) => this.noteResult(call));
    tap.on('pushed', (push) => {
      const request = push.replyTo && this.entryOf.get(push.replyTo);
      const { channel, procedure, window, args, scope } = push;
      const message = { type: 'receive' as const, channel, procedure, window, args, scope, requestArgs: request?.args };
      this.end(this.add(message, now(), request && { replyTo: request.seq }));
    });
    tap.on('posted', (message) => {
      const { type, direction, peer } = message;
      this.end(this.add(message, now(), type === 'port' ? { direction, port: peer } : { direction, pid: peer }));
    });
    tap.on('unhandled', (call) => this.addFailed(call, 'Nothing handles this channel.'));
    tap.on('unsent', (call) => this.addFailed({ ...call, args: call.argsJson }, call.error, { unsent: true }));
  }

  /** The operations that a page has lately called more than once, with no request behind it. */
  polledChannels(window: number, withinMs: number): Set<string> {
    const since = now() - withinMs;
    const own = this.buffer
      .after()
      .filter(
        (entry) =>
          entry.startedAt > since &&
          entry.window === window &&
          (entry.type === 'invoke' || entry.type === 'send') &&
          !entry.hasScope,
      );
    const byChannel = [...Map.groupBy(own, operationOf)];
    return new Set(byChannel.filter(([, calls]) => calls.length > 1).map(([channel]) => channel));
  }

  private addFailed(message: Message, error: string, marks?: Marks): void {
    this.end(Object.assign(this.add(message, now(), marks), { hasFailed: true, error }));
  }

  private add(
    { type, channel, procedure, window, args, scope, requestArgs }: Message,
    startedAt: number,
    marks?: Marks,
  ): TraceEntry {
    const entry: TraceEntry = {
      seq: this.buffer.cursor + 1,
      type,
      channel: channel.length > MAX_TEXT_LENGTH ? structuredClone(clip(channel, MAX_TEXT_LENGTH)) : channel,
      procedure,
      window,
      startedAt,
      args: typeof args === 'string' ? args : (this.read(args, channel, startedAt) ?? `[${UNREAD}]`),
      hasScope: scope !== undefined,
      marks,
      requestArgs,
      result: undefined,
      error: undefined,
      hasFailed: false,
      hadFault: false,
      ms: undefined,
      endSeq: 0,
    };
    this.buffer.add(entry, entry.args.length);
    this.emit('added', entry, scope);
    return entry;
  }

  private endCall(call: IpcCall): void {
    const entry = this.noteResult(call);
    if (entry) this.end(entry);
  }

  private noteResult(call: IpcCall): TraceEntry | undefined {
    const { type, channel, result, failure, answer, ms, startedAt } = call;
    const entry = this.entryOf.get(call);
    if (!entry || answer === 'abandoned') return entry;
    entry.ms = ms;
    const hasResult =
      type === 'invoke' || answer ? failure?.kind !== 'threw' || result !== undefined : result !== undefined;
    if (hasResult) entry.result = this.read(result, channel, startedAt) ?? UNREAD;
    this.buffer.grow(entry.seq, entry.result?.length ?? 0);
    return entry;
  }

  private end(entry: TraceEntry): void {
    entry.endSeq = ++this.endCursor;
    this.emit('ended', entry);
  }

  private noteFailure({ failure }: IpcCall, entry: TraceEntry | undefined): void {
    if (!entry) return;
    entry.hasFailed = true;
    // Cloned, because a slice of a string keeps the whole of it in memory.
    if (failure?.kind === 'threw') entry.error = structuredClone(clip(briefly(failure.error), MAX_TEXT_LENGTH));
  }

  private read(value: unknown, channel: string, startedAt: number): string | undefined {
    const { pausedUntil } = this;
    if (pausedUntil.size > 0 && this.isPaused(channel, startedAt)) return undefined;
    const previewer = new Previewer(VALUE_BUDGET);
    const json = JSON.stringify(previewer.take(value));
    if (previewer.keysListed > COSTLY_KEYS) {
      for (const [other, until] of pausedUntil) if (until < startedAt) pausedUntil.delete(other);
      pausedUntil.set(channel, startedAt + previewer.keysListed * PAUSE_A_KEY_MS);
      this.costlyCallAt = startedAt;
    }
    return json;
  }

  /** The call that began the pause still has its result read. */
  private isPaused(channel: string, startedAt: number): boolean {
    return startedAt !== this.costlyCallAt && startedAt < (this.pausedUntil.get(channel) ?? 0);
  }
}
