import { z } from 'zod';
import { PROCESSES } from '../../../shared/processes.js';
import { choice, text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { runCode } from './runCode.js';
import { executeFeature } from './setup.js';

const execute = defineRoute('POST /test/execute', {
  name: 'execute',
  summary: 'Run JavaScript in the page, or with process=main in the main process, as the DevTools console would.',
  gist: 'Run {js} in the page, or with process=main',
  details:
    'The body is `{"js": "…"}`, or bare code with `Content-Type: text/javascript`. `data` is the last value, awaited if it is a promise. `await` works, `const` may be declared again, and a strict CSP is no obstacle. A throw is a `RUNTIME` failure with `meta.error`. A loop of the code\'s own [is stopped](debugging.md#hangs) at the deadline. In main, the first use adds a global `require` that resolves from the app\'s folder.',
  input: z.object({
    js: text().describe('The code.'),
    process: choice(PROCESSES).default('renderer').describe('Where it runs.'),
  }),
  runsAppCode: true,
  output: z.unknown(),
  body: 'script',
  example: { body: { js: 'document.title' } },
  async handle({ js, process }, context) {
    const closure = await context.get(executeFeature).closureFor?.(context.input, context);
    return runCode({ js, process: closure ? 'main' : process, closure, path: '/test/execute' }, context);
  },
});

export const executeRoutes = featureRoutes(executeFeature, [execute]);
