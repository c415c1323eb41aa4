import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, mention, option, sentences } from '../../../shared/advice.js';
import { newest } from '../../../shared/entryPage.js';
import { notFound } from '../../../shared/failure.js';
import { flag, integer, text, words } from '../../core/routing/inputs.js';
import { pageOf, paging } from '../../core/routing/paging.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import type { Exchange } from '../networkTap/networkLog.js';
import { networkTapFeature } from '../networkTap/setup.js';
import { networkFeature } from './setup.js';
import { messageOutput, showMessage } from './showBody.js';
import { exchangeEntry, hasFailed, showExchange } from './showExchange.js';
import { unwatchedParts } from './unwatched.js';

const TIMED_ONLY =
  "An entry with no method is from before its page was watched: only the page's timeline has told of it.";
const FROM_NOW_ON = 'Have the app send it again, and it is kept in full.';

const list = defineRoute('GET /dev/network', {
  name: 'network',
  summary: 'Read the latest HTTP requests of the pages and of the main process.',
  gist: 'Latest HTTP requests',
  details:
    "The newest `limit`, oldest first. A page's own scripts, styles and images are listed only if they fail. `window` keeps to one page. `unwatched` says what could not be seen. See [The network](network.md).",
  input: z.object({
    search: text().optional().describe('Every word must be in the method, address, status, error or process.'),
    errors: flag().optional().describe('Only those that failed, or have a status of 400 or more.'),
    ...paging,
  }),
  output: pageOf(exchangeEntry).extend({ unwatched: words().optional() }),
  example: { path: '/dev/network?limit=20' },
  async handle({ search = '', errors, since, limit }, context) {
    const { get, redactor, deadline, window, maxBytes } = context;
    const watch = get(networkFeature);
    const [parts] = await Promise.all([unwatchedParts(context, deadline), watch.catchUp(deadline)]);
    const wanted = search.toLowerCase().split(/\s+/).filter(Boolean);
    // In what is shown, or a search would tell a secret.
    const hasWords = (exchange: Exchange): boolean => {
      const { process, type, method, status, error } = showExchange(exchange, redactor);
      const line = [process, type, method, redactor.text(exchange.url), status, error].join(' ').toLowerCase();
      return wanted.every((word) => line.includes(word));
    };
    const { buffer } = watch.log;
    const matches = buffer
      .after(since)
      .filter((each) => (window ?? each.window) === each.window && (!errors || hasFailed(each)))
      .filter((each) => wanted.length === 0 || hasWords(each));
    const page = newest(buffer, matches, { since, limit, maxBytes }, (each) => showExchange(each, redactor));
    const unwatched = sentences(
      !since && get(networkTapFeature).isLate && 'Requests from before the app started the harness are missing.',
      page.entries.some(({ method }) => !method) && TIMED_ONLY,
      parts.length > 0 && `The app has ${parts.join(' and ')}, whose requests are not seen.`,
    );
    return ok({ ...page, unwatched });
  },
});

const read = defineRoute('GET /dev/network/SEQ', {
  name: 'networkEntry',
  summary: 'Read one HTTP request with its headers and bodies.',
  details:
    '`body` is a value if it is JSON, and otherwise text. It is shortened to 2,000 characters, unless `pick` or `maxBytes` is given. `omitted` says why a body is missing or cut. See [The network](network.md#headers-and-bodies).',
  input: z.object({ seq: integer(1).describe('From `/dev/network` or `effects.io`.') }),
  output: exchangeEntry.extend({
    request: messageOutput,
    response: messageOutput.optional(),
    hint: words().optional(),
  }),
  example: { path: '/dev/network/1' },
  async handle({ seq }, { get, redactor, deadline, pick, askedBytes }) {
    const watch = get(networkFeature);
    await watch.catchUp(deadline);
    const { buffer } = watch.log;
    const [exchange] = buffer.after(seq - 1);
    if (exchange?.seq !== seq) {
      throw notFound(
        'no-entry',
        seq > buffer.cursor
          ? `There is no request ${seq}. The app has made ${buffer.cursor}.`
          : `Request ${seq} is no longer kept.`,
        advice`Choose a seq from ${mention('GET /dev/network')}.`,
      );
    }
    const isWhole = pick !== undefined || askedBytes !== undefined;
    const request = await showMessage(exchange.requestHeaders, exchange.requestBody, redactor, isWhole);
    const response = exchange.status
      ? await showMessage(exchange.responseHeaders, exchange.responseBody, redactor, isWhole)
      : undefined;
    const shortened = response?.omitted === 'shortened' ? 'response' : request.omitted === 'shortened' && 'request';
    const isEarly = exchange.window === undefined && !exchange.requestBody;
    const hint = sentences(
      !exchange.method && `Its page was not being watched yet. ${FROM_NOW_ON}`,
      isEarly && `Bodies were not being kept yet. ${FROM_NOW_ON}`,
      shortened && advice`Get more of the body with ${option('pick', `${shortened}.body`)}.`,
    );
    return ok({ ...showExchange(exchange, redactor), url: redactor.text(exchange.url), request, response, hint });
  },
});

export const networkRoutes = featureRoutes(networkFeature, [list, read]);
