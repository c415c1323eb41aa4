import type { Json } from '../../../shared/values/json.js';

export { HIT_FUNCTION } from '../../core/debugger/hitFunction.js';

export interface Hit {
  id: number;
  /** Which of the functions on the line it was in, from the outermost. */
  rank: number;
  value?: Json;
  error?: string;
}
