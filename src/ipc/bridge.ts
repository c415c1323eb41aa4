/* eslint-disable @typescript-eslint/no-explicit-any -- as in Electron's own types, payloads are the app's to narrow */
import type { Channel, Register } from './register.js';

/** What `exposeBridge` gives the page. */
export interface Bridge {
  invoke<Result = any>(channel: Channel<'invoke'>, ...args: unknown[]): Promise<Result>;
  send(channel: Channel<'send'>, ...args: unknown[]): void;
  /** Returns a function that unsubscribes. The listener gets the pushed arguments, without Electron's event. */
  on(channel: Channel<'receive'>, listener: (...args: any[]) => void): () => void;
}

export const DEFAULT_BRIDGE_NAME = 'api';

export type BridgeGlobal = Record<
  Register extends { bridge: infer Name extends string } ? Name : typeof DEFAULT_BRIDGE_NAME,
  Bridge
>;

// Only on opt-in: an app with a hand-written preload has its own type for `window.api`.
type RegisteredGlobal = Register extends { channels: unknown } ? BridgeGlobal : object;

declare global {
  interface Window extends RegisteredGlobal {
    /** Set this in a page to show its state as `page` in `/dev/renderer-state`. It may be async. */
    __devHarnessState?: () => unknown;
  }
}
