import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { sentences, type Words } from '../../../shared/advice.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { wordsOf } from '../../../shared/values/pick.js';
import { listWindows, windowEntry } from '../../core/pages/windowList.js';
import { text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { readEach, readSource, resolveSource, SOURCE_TIMEOUT_MS, sourceNames } from './readState.js';
import { stateFeature } from './setup.js';

const metaOf = (hints: Words[]): { hint: Words } | undefined =>
  hints.length > 0 ? { hint: sentences(...hints) as Words } : undefined;

const full = defineRoute('GET /dev/state-full', {
  name: 'state',
  summary: 'Read every state source at once.',
  details:
    "`data: { SOURCE: value }`. The sources are the app's own, and `app`, `windows`, `renderer`, [`stores`](state.md#stores), `processes`, `ipc` and `recentErrors`. One that throws or takes over 2 s goes under `errors: { SOURCE: envelope }` and costs no other.",
  input: z.object({ only: text().optional().describe('Source names, separated by commas.') }),
  output: z.record(z.string(), z.unknown()),
  showsErrors: true,
  beside: { errors: z.record(z.string(), z.unknown()) },
  async handle({ only = '' }, context) {
    const { window, deadline, pick, askedBytes } = context;
    const asked = only.split(',').flatMap((name) => name.trim() || []);
    const names = asked.length > 0 ? [...new Set(asked.map(resolveSource))] : sourceNames();
    const [picked, ...rest] = pick ? wordsOf(pick) : [];
    // A source's name may hold dots itself.
    const pickable = names.filter((name) => pick && `${wordsOf(pick).join('.')}.`.startsWith(`${name}.`));
    const hints: Words[] = [];
    const query = { window, deadline: deadline.within(SOURCE_TIMEOUT_MS), maxBytes: askedBytes };
    const { values, errors } = await readEach(pickable.length > 0 ? pickable : names, (name) => {
      const isShown = picked === undefined || picked === name;
      const note = (hint: Words): unknown => isShown && hints.push(hint);
      return readSource(context, name, { ...query, pick: picked === name ? rest : undefined, note });
    });
    const [failure] = pickable.map((name) => errors[name]);
    if (failure && pickable.length === 1) return failure;
    return { ...ok(values), errors: unlessEmpty(errors), meta: metaOf(hints) };
  },
});

const single = defineRoute('GET /dev/SOURCE-state', {
  name: 'stateOf',
  summary: 'Read one state source.',
  details:
    "`data` is the source's value. It has 2 s, unless `timeout` gives it more. In `/dev/renderer-state`, `page` is what the page's `window.__devHarnessState()` returns.",
  input: z.object({ source: text() }),
  output: z.unknown(),
  showsErrors: true,
  example: { path: '/dev/stores-state' },
  async handle({ source }, context) {
    const { window, deadline, pick, askedBytes, timeout = SOURCE_TIMEOUT_MS } = context;
    const hints: Words[] = [];
    const value = await readSource(context, resolveSource(source), {
      window,
      deadline: deadline.within(timeout),
      pick: pick ? wordsOf(pick) : undefined,
      maxBytes: askedBytes,
      isAlone: true,
      note: (hint) => hints.push(hint),
    });
    return { ...ok(value), meta: metaOf(hints) };
  },
});

const windows = defineRoute('GET /dev/windows', {
  name: 'windows',
  summary: 'List the windows, views and webviews. Their ids are what the window option takes.',
  details: '`status` is `empty`, `loading`, `ready`, `busy` (it has left a request unanswered) or `crashed`.',
  output: windowEntry.array(),
  handle: (_input, { pages }) => ok(listWindows(pages)),
});

export const stateRoutes = featureRoutes(stateFeature, [full, single, windows]);
