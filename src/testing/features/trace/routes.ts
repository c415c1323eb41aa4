import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { newest } from '../../../shared/entryPage.js';
import { text } from '../../core/routing/inputs.js';
import { pageOf, paging } from '../../core/routing/paging.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { requireVisible, showEntry, traceEntry, traceFilter, traceTest, withShortValues } from './readTrace.js';
import { traceFeature } from './setup.js';

const search = text().optional().describe('Every word must be in the channel or the procedure, in any case.');

const read = defineRoute('GET /ipc/trace', {
  name: 'trace',
  summary: "Read the latest invokes, sends and pushes, the UI's own included, with arguments and results.",
  gist: 'Latest IPC messages',
  details:
    'The newest `limit`, oldest first, or with no option [the newest 4 KB](requests.md#long-lists). A push has the type `receive`, and messages of ports and utility processes have `port` and `utility`. `window` keeps to one page. See [The trace](trace.md).',
  input: z.object({ ...traceFilter, search, ...paging }),
  output: pageOf(traceEntry),
  example: { path: '/ipc/trace?limit=20' },
  handle({ since, limit, ...filter }, { get, redactor, window, maxBytes, isGlance }) {
    requireVisible(filter);
    const { buffer } = get(traceFeature);
    const matches = buffer.after(since).filter(traceTest({ ...filter, window }, filter.search));
    return ok(
      newest(buffer, matches, { since, limit, maxBytes, isGlance }, (entry) => showEntry(entry, redactor), {
        shorten: withShortValues,
        isError: ({ hasFailed }) => hasFailed,
      }),
    );
  },
});

export const traceRoutes = featureRoutes(traceFeature, [read]);
