import { messageOf } from '../ipc/envelope.js';
import { encode } from './values/encode.js';
import type { Json } from './values/json.js';

export interface ThrownError {
  name: string;
  message: string;
  code?: Json;
  cause?: Json;
  stack?: Json;
}

/** For `meta.error`. `thrown` may be anything. */
export function describeThrown(thrown: unknown): ThrownError {
  const { name, code, cause, stack } = Object(thrown) as Record<string, unknown>;
  const encoded = (value: unknown): Json | undefined => (value === undefined ? undefined : encode(value));
  return {
    name: typeof name === 'string' ? name : typeof thrown,
    message: messageOf(thrown),
    code: encoded(code),
    cause: encoded(cause),
    stack: encoded(stack),
  };
}
