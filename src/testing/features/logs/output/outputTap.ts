// Hears what this process prints, and changes none of it. It runs in main and in utility processes.
import { subscribe } from 'node:diagnostics_channel';
import type { StringDecoder } from 'node:string_decoder';
import type { Level } from '../../../../shared/logBuffer.js';
import { orUndefined } from '../../../../shared/orUndefined.js';

/** The descriptor of stdout or of stderr. */
export type Fd = 1 | 2;

export interface OutputListener {
  /** Before any text is written. With `isHeardLater`, `hear` comes only after the write. */
  announce(fd: Fd, text: string, isHeardLater?: boolean): void;
  /** For the text that is not the console's. */
  hear(fd: Fd, text: string): void;
}

interface ConsoleCall {
  first: unknown;
  hear?(text: string | undefined): void;
}

const CONSOLE_LEVELS: Record<string, Level> = {
  debug: 'debug',
  log: 'info',
  info: 'info',
  warn: 'warn',
  error: 'error',
};

/** Those that have yet to print. More than one if a `toString` logs, too. */
const consoleCalls: ConsoleCall[] = [];
let isSweepDue = false;
/** While set, what is written has been heard already. */
let isDeaf = false;

export function onConsoleCall(listener: (level: Level, args: unknown[]) => void): void {
  for (const [method, level] of Object.entries(CONSOLE_LEVELS))
    subscribe(`console.${method}`, (args) => listener(level, args as unknown[]));
}

export const isAwaitingPrint = (): boolean => consoleCalls.some(({ hear }) => hear);

/**
 * Claims what the console call that is under way writes. To format it again could run the app's own `toString` a second
 * time. `hear` gets undefined if the call writes elsewhere or throws.
 */
export function claimPrint([first]: unknown[], hear?: ConsoleCall['hear']): void {
  if (consoleCalls.push({ first, hear }) > 1 || isSweepDue) return;
  isSweepDue = true;
  queueMicrotask(() => {
    isSweepDue = false;
    for (const call of consoleCalls.splice(0)) call.hear?.(undefined);
  });
}

/** For a text that is in the logs by another way. */
export function unheard<Result>(print: () => Result): Result {
  const wasDeaf = isDeaf;
  isDeaf = true;
  try {
    return print();
  } finally {
    isDeaf = wasDeaf;
  }
}

/** It replaces functions of `fs`, so the caller follows it with `syncBuiltinESMExports`. */
export function tapOutput(listener: OutputListener): void {
  const decoders: Partial<Record<Fd, StringDecoder>> = {};
  const decode = (fd: Fd, bytes: Buffer): string =>
    (decoders[fd] ??= new (process.getBuiltinModule('node:string_decoder').StringDecoder)()).write(bytes);
  tapStream(1, listener, decode);
  tapStream(2, listener, decode);
  tapDescriptors(listener, decode);
}

type Decode = (fd: Fd, bytes: Buffer) => string;

function tapStream(fd: Fd, { announce, hear }: OutputListener, decode: Decode): void {
  const onWrite = ([chunk, second]: unknown[]): void => {
    const isText = typeof chunk === 'string' && (typeof second !== 'string' || second === 'utf8');
    const text = isText ? chunk : decode(fd, bytesOf(chunk, second));
    announce(fd, text);
    const call = consoleCalls.at(-1);
    if (!call || !isPrintOf(call, text, second)) return hear(fd, text);
    consoleCalls.pop();
    call.hear?.(text.replace(/\n$/, ''));
  };
  let isTapped = false;
  const tap = (stream: NodeJS.WriteStream): void => {
    if (isTapped) return;
    isTapped = true;
    const prototype = Object.getPrototypeOf(stream) as NodeJS.WriteStream;
    const own = Object.hasOwn(stream, 'write') ? stream.write : undefined;
    function write(this: unknown, ...args: unknown[]): unknown {
      if (!isDeaf) orUndefined(() => onWrite(args));
      // A stream to a file goes on to `fs.writeSync`.
      return unheard(() => Reflect.apply(own ?? prototype.write, this, args));
    }
    Object.defineProperty(stream, 'write', { value: write, writable: true, configurable: true });
  };
  // At its first use, since to open a stream changes the mode of its descriptor. The console may have opened it before.
  const name = fd === 1 ? 'stdout' : 'stderr';
  afterGet(process, name, tap);
  afterGet(console, `_${name}`, () => process[name]);
}

function afterGet(holder: object, key: string, then: (value: NodeJS.WriteStream) => unknown): void {
  const original = Object.getOwnPropertyDescriptor(holder, key);
  if (!original?.get) return void (original?.value && then(original.value));
  function get(this: unknown): unknown {
    const value = original?.get?.call(this) as NodeJS.WriteStream;
    orUndefined(() => then(value));
    return value;
  }
  Reflect.defineProperty(holder, key, { ...original, get });
}

/** A `Console` of the app's own may have printed to a file. The global one passes a callback, unless a wrapper drops it. */
function isPrintOf({ first }: ConsoleCall, text: string, callback: unknown): boolean {
  if (typeof callback === 'function' || typeof first !== 'string') return true;
  return text.includes(first.slice(0, 40).split(/[%\n]/, 1)[0] as string);
}

function bytesOf(chunk: unknown, encoding?: unknown): Buffer {
  if (typeof chunk === 'string')
    return Buffer.from(chunk, typeof encoding === 'string' ? (encoding as 'utf8') : 'utf8');
  const { buffer, byteOffset, byteLength } = chunk as ArrayBufferView;
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** pino writes past the streams. It writes again what a full pipe has not taken, so only what was taken counts. */
function tapDescriptors({ announce, hear }: OutputListener, decode: Decode): void {
  const begin = ([fd, data, third, fourth]: unknown[]): ((written: unknown) => void) | undefined => {
    const range = typeof third === 'object' && third ? third : { offset: third, length: fourth };
    const [offset = 0, length = Infinity] = ['offset', 'length'].map((key) => {
      const value: unknown = typeof data === 'string' ? undefined : Reflect.get(range, key);
      return typeof value === 'number' ? value : undefined;
    });
    const bytes = bytesOf(data, fourth).subarray(offset, offset + length);
    announce(fd as Fd, bytes.toString(), true);
    return (written) => orUndefined(() => hear(fd as Fd, decode(fd as Fd, bytes.subarray(0, written as number))));
  };
  const watched = (args: unknown[]): ReturnType<typeof begin> => (isDeaf ? undefined : orUndefined(() => begin(args)));

  replaceInFs('writeSync', (original, args) => {
    const end = watched(args);
    const written = original(...args);
    end?.(written);
    return written;
  });
  replaceInFs('write', (original, args) => {
    const callback = args.at(-1);
    const end = typeof callback === 'function' && watched(args);
    if (!end) return original(...args);
    return original(...args.slice(0, -1), (...results: unknown[]) => {
      if (!results[0]) end(results[1]);
      (callback as Call)(...results);
    });
  });
}

type Call = (...args: unknown[]) => unknown;

/** `around` gets only the calls for stdout and stderr. */
function replaceInFs(name: 'write' | 'writeSync', around: (original: Call, args: unknown[]) => unknown): void {
  const fs = process.getBuiltinModule('node:fs');
  const original = fs[name] as Call;
  const replacement: Call = (fd, ...rest) =>
    fd === 1 || fd === 2 ? around(original, [fd, ...rest]) : original(fd, ...rest);
  // Among its properties is how `util.promisify` names the results.
  Reflect.set(fs, name, Object.defineProperties(replacement, Object.getOwnPropertyDescriptors(original)));
}
