import { messageOf } from '../ipc/envelope.js';
import type { Outcome } from './pages/runtimeProtocol.js';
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
  return describe(thrown, messageOf(thrown), encode);
}

/** The same for an outcome, whose error is encoded already. */
export function describeThrownOutcome({ error, message }: Extract<Outcome, { kind: 'threw' }>): ThrownError {
  return describe(error, message, (field) => field as Json);
}

function describe(thrown: unknown, message: string, toJson: (field: unknown) => Json): ThrownError {
  const fields = Object(thrown) as Record<string, unknown>;
  const error: ThrownError = { name: typeof fields.name === 'string' ? fields.name : typeof thrown, message };
  for (const key of ['code', 'cause', 'stack'] as const) {
    if (fields[key] !== undefined) error[key] = toJson(fields[key]);
  }
  return error;
}
