// A page's `ipc-message` and `ipc-message-sync` events, by which one listener can serve all of that page's sends.
import type { IpcMain, WebContents } from 'electron';
import { callSiteOf, type CallSite } from '../sourceMaps/callSite.js';

const MAX_CHANNELS = 1000;

export const CATCH_ALL_EVENTS = { send: 'ipc-message', sendSync: 'ipc-message-sync' } as const;
type Method = keyof typeof CATCH_ALL_EVENTS;
const METHODS = Object.keys(CATCH_ALL_EVENTS) as Method[];

export const methodOfEvent = (name: unknown): Method | undefined =>
  name === CATCH_ALL_EVENTS.send ? 'send' : name === CATCH_ALL_EVENTS.sendSync ? 'sendSync' : undefined;

const byEmitter = new WeakMap<IpcMain, CatchAll>();

/** By a page's own `ipc`, once that page has had such a listener. */
export const catchAllOf = (ipc: IpcMain): CatchAll | undefined => byEmitter.get(ipc);

/** Calls `onFirst` when the page has its first such listener, so that other pages pay nothing. */
export function watchCatchAll(contents: WebContents, onFirst: (catchAll: CatchAll) => void): void {
  const emitter = contents as NodeJS.EventEmitter;
  const ensure = (): CatchAll => {
    if (!byEmitter.has(contents.ipc))
      onFirst(byEmitter.set(contents.ipc, new CatchAll(emitter)).get(contents.ipc) as CatchAll);
    return byEmitter.get(contents.ipc) as CatchAll;
  };
  if (METHODS.some((method) => emitter.listenerCount(CATCH_ALL_EVENTS[method]) > 0)) ensure();
  emitter.on('newListener', (name: unknown) => {
    const method = methodOfEvent(name);
    if (method && !contents.isDestroyed()) ensure().sites[method] = callSiteOf(emitter.on);
  });
}

/** The channels that one page's listeners serve, as far as can be told. */
export class CatchAll {
  readonly sites: Partial<Record<Method, CallSite>> = {};
  private readonly heard = { send: new Set<string>(), sendSync: new Set<string>() };

  constructor(private readonly contents: NodeJS.EventEmitter) {}

  hears(method: Method): boolean {
    return this.contents.listenerCount(CATCH_ALL_EVENTS[method]) > 0;
  }

  /** For a message of the app's own that no other listener has. */
  note(method: Method, channel: string): void {
    if (this.heard[method].size < MAX_CHANNELS) this.heard[method].add(channel);
  }

  channels(): string[] {
    return METHODS.flatMap((method) => this.channelsOf(method));
  }

  /** How a page must send this channel for it to be served. */
  methodFor(channel: string): Method | undefined {
    return METHODS.find((method) => this.channelsOf(method).includes(channel));
  }

  /** Where the listener that serves it was added. */
  siteOf(channel: string): CallSite | undefined {
    const method = this.methodFor(channel);
    return method && this.sites[method];
  }

  private channelsOf(method: Method): string[] {
    const listeners = this.contents.listeners(CATCH_ALL_EVENTS[method]);
    return listeners.length > 0 ? [...this.heard[method], ...listeners.flatMap(channelsNamedBy)] : [];
  }
}

const named = new WeakMap<object, string[]>();

/** The strings that a listener compares its second parameter with. */
function channelsNamedBy(listener: object): string[] {
  if (named.has(listener)) return named.get(listener) as string[];
  const source = Function.prototype.toString.call(listener);
  const parameter = /^[^(]*\(\s*[\w$]+\s*,\s*([\w$]+)/.exec(source)?.[1]?.replaceAll('$', '\\$');
  // With a second `switch`, a `case` may be either one's.
  const switches = source.match(/\bswitch\s*\([^)]*\)/g) ?? [];
  const hasCases = switches.length === 1 && new RegExp(String.raw`\(\s*${parameter}\s*\)`).test(switches[0]);
  const before = String.raw`(?<![\w$.])${parameter}\s*[=!]==?${hasCases ? String.raw`|\bcase` : ''}`;
  const found = parameter
    ? source.matchAll(new RegExp(String.raw`(?:${before})\s*(['"\x60])([^'"\x60\\$]+)\1`, 'g'))
    : [];
  const channels = Array.from(found, (match) => match[2] as string);
  named.set(listener, channels);
  return channels;
}
