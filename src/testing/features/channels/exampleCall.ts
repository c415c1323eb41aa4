import { bodyInCurlLine, curlLine, encodeName, type Address } from '../../../shared/curl.js';
import { encode } from '../../../shared/values/encode.js';
import { jsonIn } from '../../../shared/values/json.js';
import type { CallType } from '../../core/ipc/ipcCall.js';

export const callPath = (type: CallType, channel: string): string => `/ipc/${type}/${encodeName(channel)}`;

const isCurlLine = (example: unknown): example is string => typeof example === 'string' && example.startsWith('curl ');

/** A channel's `example`, in whichever form it was written, as a curl line for this server. */
export function exampleCall(address: Address, type: CallType, channel: string, example: unknown): string {
  if (isCurlLine(example)) return example.replace(/\b(localhost|127\.0\.0\.1):\d+/, `$1:${address.port}`);
  return curlLine(address, {
    method: 'POST',
    path: callPath(type, channel),
    body: JSON.stringify(exampleBody(example)),
  });
}

/** The same as a request's body. */
export function exampleBody(example: unknown): unknown {
  if (example === undefined || isCurlLine(example)) return jsonIn(example && bodyInCurlLine(example));
  const value = jsonIn(example) ?? encode(example);
  return Array.isArray(value) ? { args: value } : value;
}
