import type { Json } from '../../../shared/values/json.js';

/** The global that a logpoint's condition reports to, with a `Hit` as JSON. */
export const HIT_FUNCTION = '__devHarnessLogpoint';

export interface Hit {
  id: number;
  /** Which of the functions on the line it was in, from the outermost. */
  rank: number;
  value?: Json;
  error?: string;
}
