import { outcomeOf } from '../../../shared/values/outcome.js';
import { previews } from '../../../shared/values/preview.js';
import { extendRuntime } from '../../core/pages/runtime.page.js';
import { announce } from '../../core/preload/announce.page.js';
import { loops } from './loopGuard.js';

const tickets: Record<string, true> = {};

extendRuntime({
  outcomeOf,
  previews,
  loops,
  disarmLoops: loops.disarm,
  grant: (ticket: string) => void (tickets[ticket] = true),
  /** True once for each ticket that this document was granted. The ticket is the request id of the code that follows. */
  spend: (ticket: string) => ticket in tickets && delete tickets[ticket] && announce(ticket),
});
