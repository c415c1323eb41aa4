import { EventEmitter } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { now } from '../clock.js';
import type { Incoming } from './incoming.js';
import { BEAT_EVERY_MS } from './protocol.js';
import type { AppFacts, Body, EventsOf, FromApp, Link, NativeCall, ReplyHead, ToApp } from './protocol.js';

/** After this long with no beat, main is asked for one. After as long again, it counts as blocked. */
const SILENT_AFTER_MS = 2 * BEAT_EVERY_MS;
/** A route may free main at its deadline, as with a loop that the caller has sent. */
const OWN_ANSWER_MS = 200;

export type Answer = ReplyHead & { body: Body | Readable };

/** One start of an app, as the gateway sees it. `change` fires when it may be able to answer, or is known not to. */
export class LinkedApp extends EventEmitter<EventsOf<FromApp> & { change: []; gone: [] }> {
  /** It has started, and has given its options. */
  isOpen = false;
  isSilent = false;
  isBlocked = false;
  isGone = false;
  trouble?: string;
  /** The exit code that it has announced. */
  code?: number;
  private lastBeatAt = now();
  private native?: NativeCall;
  private reading?: Promise<string[] | undefined>;
  private lastId = 0;
  private readonly unanswered = new Map<number, { request: Incoming; settle(answer?: Answer): void }>();
  private readonly streams = new Map<number, PassThrough>();
  private readonly silence = setTimeout(() => this.onSilence(), SILENT_AFTER_MS).unref();

  constructor(
    readonly facts: AppFacts,
    readonly send: Link<ToApp, FromApp>['send'],
    private readonly readStack: () => Promise<string[] | undefined>,
  ) {
    super();
    this.on('beat', (beat) => this.onBeat(beat))
      .on('reply', ({ id, name, ...head }, body = '') => {
        facts.name = name;
        if (!this.unanswered.has(id)) return;
        this.settle(id, { ...head, body: head.isStream ? this.openStream(id) : body });
      })
      .on('chunk', ({ id }, body) => this.streams.get(id)?.write(body, () => send({ kind: 'flushed', id })))
      .on('end', ({ id, isCut }) => (isCut ? this.streams.get(id)?.destroy() : this.streams.get(id)?.end()))
      .on('native', ({ native }) => (this.native = native))
      .on('leaving', ({ code }) => {
        this.code = code;
        this.end();
      });
  }

  get canAnswer(): boolean {
    return this.isOpen && !this.isSilent && !this.isGone;
  }

  receive(message: FromApp, body?: Body): void {
    (this as EventEmitter).emit(message.kind, message, body);
  }

  /** Resolves with nothing if the app goes, is blocked at the request's deadline, or the caller hangs up. */
  forward(request: Incoming): Promise<Answer | undefined> {
    const id = ++this.lastId;
    request.onHangUp = () => this.withdraw(id);
    this.send({ kind: 'request', id, ...request.forApp }, request.body);
    return new Promise((settle) => this.unanswered.set(id, { request, settle }));
  }

  /** What keeps main busy. */
  async whereBlocked(): Promise<{ blockedMs: number } & Partial<NativeCall>> {
    const stack = this.native ? undefined : await this.currentStack();
    return { blockedMs: Math.round(now() - this.lastBeatAt), ...(stack?.length ? { stack } : this.native) };
  }

  end(): void {
    if (this.isGone) return;
    this.isGone = true;
    clearTimeout(this.silence);
    this.emit('gone');
    for (const id of this.unanswered.keys()) this.settle(id);
    for (const stream of this.streams.values()) stream.end();
    this.emit('change');
  }

  private settle(id: number, answer?: Answer): void {
    this.unanswered.get(id)?.settle(answer);
    this.unanswered.delete(id);
  }

  private withdraw(id: number): void {
    this.send({ kind: 'hangUp', id });
    this.settle(id);
  }

  /** Main may come free while its stack is read, and its own answer is the better one. */
  private async giveUpOn(id: number): Promise<void> {
    const isStuck = (): boolean => this.isBlocked && this.unanswered.has(id);
    if (isStuck()) await this.whereBlocked();
    if (isStuck()) this.withdraw(id);
  }

  private currentStack(): Promise<string[] | undefined> {
    const forgetSoon = (): void => void setTimeout(() => (this.reading = undefined), BEAT_EVERY_MS).unref();
    return (this.reading ??= this.readStack().finally(forgetSoon));
  }

  private openStream(id: number): PassThrough {
    const stream = new PassThrough().on('error', () => {});
    this.streams.set(id, stream);
    return stream.once('close', () => {
      this.streams.delete(id);
      this.withdraw(id);
    });
  }

  private onBeat({ name, trouble }: { name: string; trouble?: string }): void {
    if (this.isGone) return;
    this.facts.name = name;
    this.trouble = trouble;
    this.lastBeatAt = now();
    this.native = undefined;
    this.silence.refresh();
    if (!this.isSilent) return;
    this.isSilent = this.isBlocked = false;
    this.emit('change');
  }

  private onSilence(): void {
    if (!this.isSilent) {
      this.isSilent = true;
      // A system may hold back the timers of an idle app, but not its messages.
      this.send({ kind: 'ping' });
      return void this.silence.refresh();
    }
    this.isBlocked = true;
    for (const [id, { request }] of this.unanswered)
      request.deadline.extendedBy(OWN_ANSWER_MS).whenReached(() => this.giveUpOn(id));
    this.emit('change');
  }
}
