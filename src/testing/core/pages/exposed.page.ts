// Part of the runtime inside a page: finds the bridge and the functions that its preloads have exposed.
import { orUndefined } from '../../../shared/orUndefined.js';
import { isFunctionHolder, MAX_BRIDGE_DEPTH } from '../preload/preloadProtocol.js';

export type BridgeObject = Partial<Record<'invoke' | 'send', (channel: string, ...args: unknown[]) => unknown>>;

/** The name may be a path, such as `electron.ipcRenderer`. */
export const bridgeNamed = (name: string): BridgeObject =>
  name.split('.').reduce<object>((owner, key) => Object(Reflect.get(owner, key)), window);

export function hasBridge(name: string): boolean {
  const { invoke, send } = bridgeNamed(name);
  return typeof invoke === 'function' || typeof send === 'function';
}

export interface ExposedFunction {
  path: string;
  /** Absent for a getter that was not read. */
  call?(args: unknown[]): unknown;
}

/** A preload may expose a large table of data too. */
const MAX_OBJECTS_SEARCHED = 20_000;

/** `contextBridge` leaves globals that are read-only and permanent, which neither `var` nor an assignment does. */
function isFromContextBridge(name: string): boolean {
  const { writable, configurable } = Object.getOwnPropertyDescriptor(window, name) ?? {};
  return writable === false && configurable === false;
}

/**
 * Those under the globals of `contextBridge`, and under the others that are named. With `wanted`, only that path. A
 * getter can do anything, so it is read only on the way to a wanted path.
 */
export function exposedFunctions(otherGlobals: string[], wanted?: string): ExposedFunction[] {
  const found: ExposedFunction[] = [];
  let searched = 0;
  const visit = (holder: object, keys: string[], prefix: string, around: unknown[]): void => {
    for (const key of keys) {
      const path = prefix + key;
      if (wanted !== undefined && wanted !== path && !wanted.startsWith(`${path}.`)) continue;
      if (wanted === undefined && isGetter(holder, key)) {
        found.push({ path });
        continue;
      }
      const value = orUndefined(() => Reflect.get(holder, key) as unknown);
      if (typeof value === 'function' && (wanted ?? path) === path) {
        found.push({ path, call: (args) => Reflect.apply(value, holder, args) });
      } else if (isFunctionHolder(value) && !around.includes(value) && around.length <= MAX_BRIDGE_DEPTH) {
        // Each global has its own allowance, and the fields of an exposed object are always searched.
        if (around.length === 0) searched = 0;
        if (around.length > 1 && ++searched > MAX_OBJECTS_SEARCHED) continue;
        visit(value, keysOf(value), `${path}.`, [...around, value]);
      }
    }
  };
  const globals = Object.keys(window).filter((name) => otherGlobals.includes(name) || isFromContextBridge(name));
  visit(window, globals, '', []);
  return found;
}

function isGetter(holder: object | null, key: string): boolean {
  if (!holder) return false;
  const field = Object.getOwnPropertyDescriptor(holder, key);
  return field ? field.get !== undefined : isGetter(Object.getPrototypeOf(holder) as object | null, key);
}

/** Without isolation, the page can also call the methods of an instance, such as `ipcRenderer` itself. */
function keysOf(holder: object): string[] {
  const inherited: string[] = [];
  let level = Array.isArray(holder) ? null : (Object.getPrototypeOf(holder) as object | null);
  for (; level && level !== Object.prototype; level = Object.getPrototypeOf(level) as object | null) {
    inherited.push(...Object.getOwnPropertyNames(level));
  }
  if (inherited.length === 0) return Object.keys(holder);
  return [...Object.keys(holder), ...inherited].filter(
    (key, index, keys) => key !== 'constructor' && !key.startsWith('_') && keys.indexOf(key) === index,
  );
}
