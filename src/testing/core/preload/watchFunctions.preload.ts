// Tells which of the functions that a preload has exposed is running.
import { contextBridge } from 'electron';
import { isFunctionHolder, MAX_BRIDGE_DEPTH } from './preloadProtocol.js';

const { apply } = Reflect;

type Callable = (...args: unknown[]) => unknown;

interface Watched {
  path: string;
  /** Those that the main process has been told of. */
  channels: Set<string>;
}

const MAX_CHANNELS_A_FUNCTION = 10;

const originals = new WeakMap<Callable, unknown>();

let running: Watched | undefined;
let firstArgument: unknown;

/** The path of the function that is running, the first time that it uses this channel. */
export function newUserOf(channel: string): string | undefined {
  // A function that is handed its channel has none of its own.
  if (!running || firstArgument === channel) return undefined;
  const { path, channels } = running;
  if (channels.has(channel) || channels.size >= MAX_CHANNELS_A_FUNCTION) return undefined;
  channels.add(channel);
  return path;
}

function watch(path: string, original: Callable): (receiver: unknown, args: unknown[]) => unknown {
  const watched: Watched = { path, channels: new Set() };
  return (receiver, args) => {
    const outer = running;
    const outerArgument = firstArgument;
    running = watched;
    firstArgument = args[0];
    try {
      return apply(original, receiver, args);
    } finally {
      running = outer;
      firstArgument = outerArgument;
    }
  };
}

/** For `exposeInMainWorld`, which copies enumerable fields itself, and calls a function on the object that held it. */
export function watchedCopy(api: unknown, name: string): unknown {
  const copies = new Map<unknown, unknown>();
  let hasGetter = false;
  const copy = (value: unknown, path: string, holder: unknown, depth: number): unknown => {
    if (copies.has(value)) return copies.get(value);
    if (typeof value === 'function') {
      const run = watch(path, value as Callable);
      // An exposed function that the page hands back is the app's own again.
      const watched: Callable = (...args) =>
        run(
          holder,
          args.map((arg) => originals.get(arg as Callable) ?? arg),
        );
      originals.set(watched, value);
      copies.set(value, watched);
      return watched;
    }
    if (!isFunctionHolder(value) || depth > MAX_BRIDGE_DEPTH) return value;
    const result = Array.isArray(value) ? new Array<unknown>(value.length) : {};
    copies.set(value, result);
    for (const key of Reflect.ownKeys(value)) {
      const { enumerable, get } = Object.getOwnPropertyDescriptor(value, key) ?? {};
      if (!enumerable) continue;
      hasGetter ||= get !== undefined;
      const field = copy(Reflect.get(value, key), `${path}.${String(key)}`, value, depth + 1);
      Object.defineProperty(result, key, { value: field, enumerable, writable: true, configurable: true });
    }
    return result;
  };
  try {
    const watched = copy(api, name, globalThis, 0);
    // Electron refuses a Proxy, which cannot be told from here, and would accept its copy. A trial would rerun getters.
    if (!hasGetter) contextBridge.executeInMainWorld({ func: () => {}, args: [api] });
    return watched;
  } catch {
    // What comes of this is Electron's to say.
    return api;
  }
}
