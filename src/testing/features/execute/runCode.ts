import { fail, ok } from '../../../ipc/envelope.js';
import { asCause, type EffectOptions } from '../effects/gatherEffects.js';
import { now } from '../../../shared/clock.js';
import { resultTooLarge } from '../../../shared/failure.js';
import type { Source } from '../logs/logBuffer.js';
import type { Context, Reply } from '../../core/routing/route.js';
import { describeThrownOutcome } from '../../../shared/thrownError.js';
import { roundMs } from '../stats/stats.js';
import type { Evaluation, Inspect } from './evaluate.js';
import { syntaxError } from './executeFailures.js';
import { evaluateInMain } from './inMain.js';
import { evaluateInPage } from './inPage.js';

interface Code extends EffectOptions {
  js: string;
  process: Source;
  /** The route, for advice. */
  path: string;
  inspect?: Inspect;
}

/** Runs a caller's code in a page or in the main process. */
export function runCode(code: Code, context: Context): Promise<Reply> {
  const { harness, deadline } = context;
  const { js, inspect } = code;
  return asCause(harness, deadline, code, async (scope) => {
    const startedAt = now();
    const page = code.process === 'main' ? undefined : await harness.pages.responsive(context);
    if (page) harness.requests.suspect(scope, page.id);
    if (page && scope.effects) scope.effects.pageLogsFrom = page.id;
    const result = await (page
      ? evaluateInPage(page, { js, deadline, inspect }, scope.id)
      : harness.requests.run(scope, () => evaluateInMain({ js, deadline, inspect })));
    return replyTo(result, code, context, { window: page?.id, ms: roundMs(now() - startedAt) });
  });
}

function replyTo(result: Evaluation, { js, process, path }: Code, { address, window }: Context, meta: object): Reply {
  switch (result.kind) {
    case 'value':
      return { ...ok(result.value), meta };
    case 'threw': {
      const recovery = result.message.includes('dynamic import callback')
        ? 'Use require() here, not import().'
        : 'The stack is in meta.error. Correct the code and send it again.';
      const error = describeThrownOutcome(result);
      const detail = error.stack ? `${error.name}: ${result.message}` : result.message;
      return { ...fail('RUNTIME', detail, { recovery }), meta: { ...meta, error } };
    }
    case 'too-large':
      throw resultTooLarge(result.excess);
    case 'syntax-error': {
      const query = process === 'main' ? '?process=main' : window === undefined ? '' : `?window=${window}`;
      throw syntaxError(result, js, address, path + query);
    }
  }
}
