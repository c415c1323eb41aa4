import { messageOf } from '../ipc/envelope.js';
import { encode } from './values/encode.js';
import { isJsonObject, type Json } from './values/json.js';
import type { Outcome } from './values/outcome.js';
import { isOwnErrorKey, ownFieldsOf } from './values/preview.js';

/** The error's own fields stand beside these. */
export interface ThrownError {
  name: string;
  message: string;
  code?: Json;
  cause?: Json;
  stack?: Json;
}

/** For `meta.error`. `thrown` may be anything. */
export function describeThrown(thrown: unknown): ThrownError {
  const ownFields = typeof thrown === 'object' && thrown !== null && !Array.isArray(thrown) ? ownFieldsOf(thrown) : {};
  return { ...describe(thrown, messageOf(thrown), encode), ...ownFields };
}

/** The same for an outcome, whose error is encoded already. */
export function describeThrownOutcome({ error, message }: Extract<Outcome, { kind: 'threw' }>): ThrownError {
  const hasFields = isJsonObject(error) && (error.$js ?? 'Error') === 'Error';
  const ownFields = Object.entries(hasFields ? error : {}).filter(([key]) => isOwnErrorKey(key));
  return { ...describe(error, message, (field) => field as Json), ...Object.fromEntries(ownFields) };
}

function describe(thrown: unknown, message: string, toJson: (field: unknown) => Json): ThrownError {
  const fields = Object(thrown) as Record<string, unknown>;
  const error: ThrownError = { name: typeof fields.name === 'string' ? fields.name : typeof thrown, message };
  for (const key of ['code', 'cause', 'stack'] as const) {
    if (fields[key] !== undefined) error[key] = toJson(fields[key]);
  }
  return error;
}
