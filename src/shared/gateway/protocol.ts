// What the gateway, which holds the port, and the app's main thread, which has the routes, say to each other.
import type { Caller } from '../advice.js';
import type { Rendered } from '../render.js';
import type { RedactOptions } from '../settings.js';

export type Body = string | Uint8Array;

/** One end of an ordered line of messages. */
export interface Link<Sent, Received> {
  send(message: Sent, body?: Body): void;
  /** Messages wait until this is called. */
  listen(onMessage: (message: Received, body?: Body) => void, onClose: () => void): void;
  /** The bytes that wait in this process, because the other end has not read the earlier ones. */
  backlog(): number;
}

export interface AppFacts {
  name: string;
  version: string;
  appPath: string;
  pid: number;
  startedAt: string;
  electron: string;
}

/** How a process has ended. Neither is known of one that vanished behind a launcher. */
export interface Ending {
  code?: number;
  signal?: string;
}

/** What only `run` knows. */
export interface RunFacts {
  previous?: Ending & { pid: number; endedAt: string; wasBlocked?: true };
}

/** A request that the guard has let in. */
export interface AppRequest {
  method: string;
  url: string;
  port: number;
  /** In epoch milliseconds. Its time counts from then. */
  receivedAt: number;
  allowedMs: number;
  contentType?: string;
  caller?: Caller;
  userAgent?: string;
  lastEventId?: string;
  isTypedAddress?: boolean;
  run?: RunFacts;
}

export interface ReplyHead extends Omit<Rendered, 'body'> {
  /** `chunk` messages follow. */
  isStream?: boolean;
  /** The app is going away, so the caller should not keep its connection. */
  isLast?: boolean;
}

/** A call that keeps main from answering the inspector too. */
export interface NativeCall {
  call: string;
  stack: string[];
}

export interface ExitCause {
  detail: string;
  recovery: string;
}

export interface PortOrder {
  /** The user's choice. */
  chosenPort?: number;
  /** The one that this app had under a `run` which has ended. */
  lastPort?: number;
}

export type FromApp =
  | { kind: 'hello'; facts: AppFacts }
  | { kind: 'settings'; token?: string; redact?: RedactOptions }
  | ({ kind: 'open'; name: string } & PortOrder)
  | { kind: 'close' }
  /** `trouble` is the reason why it has no window, if it knows one. */
  | { kind: 'beat'; name: string; trouble?: string }
  | ({ kind: 'reply'; id: number; name: string } & ReplyHead)
  | { kind: 'chunk'; id: number }
  | { kind: 'end'; id: number; isCut: boolean }
  | { kind: 'log'; json: string; skipped: number; isOutput: boolean }
  /** With `recordMessage` it is a record of pino's, which may be printed in another form or not at all. */
  | { kind: 'printed'; text: string; recordMessage?: string }
  | { kind: 'secret'; secret: string }
  | { kind: 'native'; native?: NativeCall }
  /** It is likely to exit now, for this reason. */
  | ({ kind: 'mayExit' } & ExitCause)
  /** When it exits, Electron starts it again. */
  | { kind: 'relaunching' }
  | { kind: 'leaving'; code?: number };

export type ToApp =
  /** `entries` are the logs of earlier starts, up to the number `cursor`. */
  | { kind: 'welcome'; entries: string[]; cursor: number }
  /** Another app has this gateway, so this one needs its own. */
  | { kind: 'alone' }
  | { kind: 'opened'; port?: number; lines: [level: 'log' | 'warn', line: string][] }
  | { kind: 'closed' }
  | { kind: 'ping' }
  | ({ kind: 'request'; id: number } & AppRequest)
  | { kind: 'hangUp'; id: number }
  | { kind: 'flushed'; id: number }
  | { kind: 'output'; lines: string[] };

export type RunLink = Link<FromApp, ToApp> & { close(): void; notesFile: string };

/** The first message on a socket to `run`. The probe is the thread that can look into a blocked main. */
export type Greeting = { kind: 'app' | 'probe'; pid: number };
export type FromProbe = { kind: 'stack'; stack?: string[] };
export type ToProbe = { kind: 'where' };

/** What an emitter of these messages emits: each under its kind. */
export type EventsOf<Message extends { kind: string }> = {
  [Kind in Message['kind']]: [message: Extract<Message, { kind: Kind }>, body?: Body];
};

export const BEAT_EVERY_MS = 250;

/** On main's global object: a function that returns the stack from which it is called. */
export const STACK_READER = 'electron-dev-harness.stack';
