import { z } from 'zod';
import { fail, ok } from '../../ipc/envelope.js';
import { now } from '../clock.js';
import { syntaxError } from '../execute/executeFailures.js';
import { evaluateInMain } from '../execute/inMain.js';
import { evaluateInPage } from '../execute/inPage.js';
import { resultTooLarge } from '../failure.js';
import { SOURCES } from '../logs/logBuffer.js';
import { describeThrownOutcome } from '../thrownError.js';
import { roundMs } from '../traffic/stats.js';
import { choice, text } from './inputs.js';
import { defineOperation } from './operation.js';

const execute = defineOperation({
  method: 'POST',
  path: '/test/execute',
  summary: 'Run JavaScript in the page, or with ?process=main in the main process, as the DevTools console would.',
  details:
    'The body is `{"js": "…"}`, or bare code with `Content-Type: text/javascript`. `data` is the last value, awaited if it is a promise. `await` works, `const` may be declared again, and a strict CSP is no obstacle. A throw is a `RUNTIME` failure with `meta.error`. A loop before the first `await` is stopped at the deadline. In main, the first use adds a global `require` that resolves from the app\'s folder.',
  input: z.object({
    js: text().describe('The code.'),
    process: choice(SOURCES).default('renderer').describe('Where it runs.'),
  }),
  body: 'script',
  example: { body: { js: 'document.title' } },
  async handle({ js, process }, context) {
    const { harness, deadline, address, window } = context;
    const startedAt = now();
    const page = process === 'main' ? undefined : await harness.pages.responsive(context);
    const result = await (page ? evaluateInPage(page, js, deadline) : evaluateInMain(js, deadline));
    const meta = { window: page?.id, ms: roundMs(now() - startedAt) };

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
        const query = page ? (window === undefined ? '' : `?window=${window}`) : '?process=main';
        throw syntaxError(result, js, address, `/test/execute${query}`);
      }
    }
  },
});

export const executeOperations = [execute];
