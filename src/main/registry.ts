import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { ChannelMetadata } from '../ipc/channelMetadata.js';

export interface DescribedHandler extends ChannelMetadata {
  input?: StandardSchemaV1;
}

interface Registry {
  definitions: Map<string, DescribedHandler>;
  stateSources: Map<string, () => unknown>;
  /** The function that each of our wrappers stands for. */
  originals: WeakMap<object, object>;
  /** Set in development, to learn of a throw that a wrapper kept from Electron, and of a value before it was wrapped. */
  onCaught?: (event: object, error: unknown) => void;
  onReturned?: (event: object, value: unknown) => void;
  /** The outermost of our wrappers that is registering a handler now. Its caller is the channel's source. */
  wrapper?: (...args: never[]) => unknown;
}

const REGISTRY = Symbol.for('electron-dev-harness.registry');

// On the global object, because the `import` build, the `require` build and a bundled copy can all be loaded at once.
export const registry: Registry = ((globalThis as { [REGISTRY]?: Registry })[REGISTRY] ??= {
  definitions: new Map(),
  stateSources: new Map(),
  originals: new WeakMap(),
});

export function registeringAs<Result>(wrapper: Registry['wrapper'], register: () => Result): Result {
  const outer = registry.wrapper;
  registry.wrapper ??= wrapper;
  try {
    return register();
  } finally {
    registry.wrapper = outer;
  }
}
