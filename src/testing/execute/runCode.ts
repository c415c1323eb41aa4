import { fail, ok } from '../../ipc/envelope.js';
import { asCause, type EffectOptions } from '../causes/asCause.js';
import { now } from '../clock.js';
import { resultTooLarge } from '../failure.js';
import type { Source } from '../logs/logBuffer.js';
import type { Context, Reply } from '../operations/operation.js';
import { describeThrownOutcome } from '../thrownError.js';
import { roundMs } from '../traffic/stats.js';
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
  return asCause(harness, deadline, code, async (cause) => {
    const startedAt = now();
    const page = code.process === 'main' ? undefined : await harness.pages.responsive(context);
    if (page) harness.causes.suspect(cause, page.id);
    if (page && cause.effects) cause.effects.pageLogsFrom = page.id;
    const result = await (page
      ? evaluateInPage(page, { js, deadline, inspect }, cause.mark)
      : harness.causes.run(cause, () => evaluateInMain({ js, deadline, inspect })));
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
