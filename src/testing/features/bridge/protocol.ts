import type { Call } from '../calls/protocol.js';

export interface Exposure {
  /** The preload's globals, beside those of `contextBridge`. */
  globals: string[];
}

export interface FunctionOrder extends Call, Exposure {
  /** The first of these that names a function is called. */
  paths: string[];
}
