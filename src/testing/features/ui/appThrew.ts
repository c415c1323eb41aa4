import { failed, type Failure } from '../../../shared/failure.js';
import { describeThrown } from '../../../shared/thrownError.js';

/** For the app's code in main that an action has called. */
export function appThrew(reason: string, what: string, thrown: unknown): Failure {
  const error = describeThrown(thrown);
  return failed(reason, `${what} threw: ${error.message}`, 'The stack is in meta.error. Fix the code there.', {
    mayHaveRun: true,
    meta: { error },
  });
}
