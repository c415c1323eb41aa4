import { fail, ok } from '../../../ipc/envelope.js';
import { resultTooLarge, type Reply } from '../../../shared/failure.js';
import type { ProcessName } from '../../../shared/processes.js';
import { describeThrownOutcome } from '../../../shared/thrownError.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { Context } from '../../core/routing/route.js';
import type { Evaluation, Inspect } from './evaluate.js';
import { syntaxError } from './executeFailures.js';
import { evaluateInMain } from './inMain.js';
import { evaluateInPage } from './inPage.js';
import type { Closure } from './setup.js';

interface CodeRequest<Result> {
  js: string;
  process: ProcessName;
  /** The route, for advice. */
  path: string;
  inspect?: Inspect<Result>;
  /** Only for the main process. */
  closure?: Closure;
}

/** Runs a caller's code in a page or in the main process. */
export function runCode<Result>(code: CodeRequest<Result>, context: Context): Promise<Reply<Result>> {
  const { pages, requests, deadline } = context;
  const { js, inspect, closure } = code;
  return requests.run(context, async (scope) => {
    const page = code.process === 'main' ? undefined : await pages.responsive(context);
    if (page) trafficOf(scope).page = { window: page.id, given: 'code' };
    const result = await (page
      ? evaluateInPage(pages, page, { js, deadline, inspect }, scope.id)
      : requests.within(scope, () => evaluateInMain({ js, deadline, inspect, variables: closure?.variables })));
    return replyTo(result, code, context, { window: page?.id, ms: scope.elapsedMs });
  });
}

function replyTo<Result>(
  result: Evaluation,
  { js, process, path, closure }: CodeRequest<Result>,
  { address, window }: Context,
  meta: Reply['meta'],
): Reply<Result> {
  switch (result.kind) {
    case 'value':
      return { ...ok(result.value as Result), meta };
    case 'threw': {
      const recovery = result.message.includes('dynamic import callback')
        ? 'Use require() here, not import().'
        : (closure?.adviceOn(result.message) ?? 'The stack is in meta.error. Correct the code and send it again.');
      const error = describeThrownOutcome(result);
      const detail = error.stack ? `${error.name}: ${result.message}` : result.message;
      return { ...fail('RUNTIME', detail), recovery, meta: { ...meta, error } };
    }
    case 'too-large':
      throw resultTooLarge(result.excess);
    case 'syntax-error': {
      const query = process === 'main' ? '?process=main' : window === undefined ? '' : `?window=${window}`;
      throw syntaxError(result, js, address, path + query);
    }
  }
}
