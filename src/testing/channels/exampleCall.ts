import { curlLine, encodeName, type Address } from '../curl.js';
import type { CallType } from '../traffic/ipcCall.js';
import { encode } from '../values/encode.js';

export const callPath = (type: CallType, channel: string): string => `/ipc/${type}/${encodeName(channel)}`;

/** A channel's `example`, in whichever form it was written, as a curl line for this server. */
export function exampleCall(address: Address, type: CallType, channel: string, example: unknown): string {
  if (typeof example === 'string' && example.startsWith('curl ')) {
    return example.replace(/\b(localhost|127\.0\.0\.1):\d+/, `$1:${address.port}`);
  }
  const value = jsonWrittenIn(example) ?? encode(example);
  const body = JSON.stringify(Array.isArray(value) ? { args: value } : value);
  return curlLine(address, { method: 'POST', path: callPath(type, channel), body });
}

function jsonWrittenIn(example: unknown): unknown {
  try {
    return typeof example === 'string' && /^\s*[[{"]/.test(example) ? JSON.parse(example) : undefined;
  } catch {
    return undefined;
  }
}
