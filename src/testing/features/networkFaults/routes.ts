import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, mention, sentences } from '../../../shared/advice.js';
import { notFound, overLimit } from '../../../shared/failure.js';
import { clip, unlessEmpty } from '../../../shared/values/json.js';
import { HOOKS, requireHooks } from '../../core/degradation.js';
import { flag, text, words } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Addition, type Context } from '../../core/routing/route.js';
import { unwatchedParts } from '../network/unwatched.js';
import { canPauseRequests } from './inPages.js';
import { NetworkFault, networkFaultEntry, OFFLINE } from './networkFaults.js';
import { faultInput, readFault } from './readFault.js';
import { networkFaultsFeature } from './setup.js';

const MAX_FAULTS = 100;
const PAGE_PATIENCE_MS = 2000;
const ONLY_FROM_WITHIN =
  "On Electron 41 it reaches a page's fetch and XMLHttpRequest only. Reload if a library has kept fetch.";

const listed = ({ get, redactor }: Context): z.output<typeof networkFaultEntry>[] =>
  get(networkFaultsFeature)
    .faults.all()
    .map((fault) => fault.show(redactor));

const add = defineRoute('POST /dev/network/faults', {
  name: 'addNetworkFault',
  summary: 'Delay, fail or answer HTTP requests, or take the app offline, in the pages and the main process.',
  gist: 'Delay, fail or answer HTTP requests',
  details:
    '`data` is the fault. It replaces an earlier one with the same `url` and `method`. `hint` says what it may not reach. See [Network faults](network.md#faults).',
  input: faultInput,
  output: networkFaultEntry.extend({ hint: words().optional() }),
  example: { body: { url: '/api/', reply: { status: 500 }, times: 1 } },
  async handle(input, context) {
    const { get, deadline, redactor } = context;
    const fault = new NetworkFault(readFault(input));
    requireHooks(HOOKS.debugger);
    const faultSwitch = get(networkFaultsFeature);
    const { faults } = faultSwitch;
    if (faults.active.size >= MAX_FAULTS && !faults.active.has(fault.key)) {
      const recovery = advice`Remove some with ${mention('DELETE /dev/network/faults')}.`;
      throw overLimit('too-many', `There are ${MAX_FAULTS} network faults already.`, recovery);
    }
    faults.put(fault);
    const [late, parts] = await Promise.all([
      faultSwitch.apply(deadline.within(PAGE_PATIENCE_MS)),
      unwatchedParts(context, deadline),
    ]);
    const hint = sentences(
      late.length > 0 && `Window ${late.join(', ')} is busy, and gets the fault when it answers again.`,
      parts.length > 0 && `The app has ${parts.join(' and ')}, whose requests it may not reach.`,
      !canPauseRequests() && ONLY_FROM_WITHIN,
    );
    return ok({ ...fault.show(redactor), hint });
  },
});

const list = defineRoute('GET /dev/network/faults', {
  name: 'networkFaults',
  summary: 'List the active network faults.',
  details: 'One that is used up is listed while it is `holding` requests.',
  output: networkFaultEntry.array(),
  handle: (_input, context) => ok(listed(context)),
});

const remove = defineRoute('DELETE /dev/network/faults', {
  name: 'removeNetworkFaults',
  summary: 'Remove the network faults. Requests that they are holding back go on at once.',
  details: 'Answers as `GET` would, with those that are left.',
  input: z.object({
    url: text().optional().describe('Only those that were given this `url`.'),
    offline: flag().optional().describe('Only `offline`.'),
  }),
  output: networkFaultEntry.array(),
  async handle({ url, offline }, context) {
    const faultSwitch = context.get(networkFaultsFeature);
    const { faults } = faultSwitch;
    const hasUrl = (fault: NetworkFault): boolean =>
      url !== undefined && [fault.spec.url, fault.show(context.redactor).url].includes(url.trim());
    if (url !== undefined && !faults.all().some(hasUrl)) {
      const recovery = advice`It may be used up. ${mention('GET /dev/network/faults')} lists those that are left.`;
      throw notFound('no-fault', `No fault has the url "${clip(url, 200)}".`, recovery);
    }
    const isForAll = url === undefined && !offline;
    faults.removeWhere((fault) => isForAll || hasUrl(fault) || (offline === true && fault.key === OFFLINE));
    // What they held must have its answer first: Chromium lets a request go when the interception ends.
    await new Promise((resolve) => setImmediate(resolve));
    const patience = context.deadline.within(PAGE_PATIENCE_MS);
    await patience.wait(faults.finished());
    await faultSwitch.apply(patience);
    return ok(listed(context));
  },
});

const inHealth: Addition = {
  appliesTo: ({ name }) => name === 'health',
  output: { networkFaults: networkFaultEntry.array().optional() },
  read: (context) => ({ networkFaults: unlessEmpty(listed(context)) }),
};

export const networkFaultsRoutes = featureRoutes(networkFaultsFeature, [add, list, remove], [inHealth]);
