import { z } from 'zod';
import { fail, ok, toEnvelope, type Fail } from '../../../ipc/envelope.js';
import { advice, mention, type Words } from '../../../shared/advice.js';
import { badOption, invalid } from '../../../shared/failure.js';
import { MAX_TIMEOUT_MS } from '../../../shared/limits.js';
import { didYouMean, nearest } from '../../../shared/nearest.js';
import { clip, isJsonObject, unlessEmpty, type Json } from '../../../shared/values/json.js';
import { HOOKS, requireHooks, requireTraffic } from '../../core/degradation.js';
import { decodeValue } from '../../core/routing/decodeValue.js';
import { anyJson, flag, integer, text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Addition, type Context } from '../../core/routing/route.js';
import { channelsFeature } from '../channels/setup.js';
import { statsFeature } from '../stats/setup.js';
import { faultEntry } from './outputs.js';
import { faultsFeature } from './setup.js';

const USAGE = 'Give delayMs, and at most one of fail and reply: {"channel":"…","fail":"Disk full","times":2}.';

function failureFrom(given: Json | undefined): string | Fail | undefined {
  const isOn = flag().safeParse(given ?? false).data;
  if (isOn === false) return undefined;
  if (isOn) return 'Failed by a fault of the harness.';
  if (typeof given === 'string') return given;
  const envelope = isJsonObject(given) ? toEnvelope({ code: 'RUNTIME', ...given, ok: false }) : undefined;
  if (envelope && !envelope.ok)
    return fail(envelope.code, envelope.detail, { ...envelope, data: decodeValue(envelope.data as Json | undefined) });
  throw badOption(
    '"fail" must be true, a message, or { code, detail } with one of the seven codes.',
    `${USAGE} For any other value, use reply.`,
  );
}

/** A procedure is known only once it has been called, so one that is not may still be right. */
function doubtAbout({ get }: Context, channel: string, procedure: string): Words | undefined {
  const names =
    get(statsFeature)
      .proceduresOf(channel)
      .procedures?.map(({ name }) => name) ?? [];
  if (names.includes(procedure)) return undefined;
  return advice`No call of "${clip(procedure, 200)}" has been counted on this channel. ${didYouMean(nearest(procedure, names))}If ${mention('GET /ipc/trace', { channel })} shows such calls with no procedure, say in the channel's metadata where the name is.`;
}

const add = defineRoute('POST /ipc/faults', {
  name: 'addFault',
  summary: "Delay a channel, fail it or give a set reply, for the UI's calls too.",
  gist: 'Delay, fail or answer a channel',
  details:
    '`data` is the fault. It replaces the earlier one of that channel or procedure. `meta.hint` says if no call of the procedure has been seen. See [Faults](faults.md).',
  input: z.object({
    channel: text().describe('An invoke or send channel.'),
    procedure: text().optional().describe('Only its calls of this procedure.'),
    delayMs: integer(0, MAX_TIMEOUT_MS).optional().describe('Milliseconds to hold each call back.'),
    fail: anyJson().describe('`true`, a message, or `{ code, detail }` for that envelope. The handler does not run.'),
    reply: anyJson().describe('What the handler is taken to have returned. It does not run.'),
    times: integer(1).optional().describe('How many calls it is for. The default is all, until it is removed.'),
  }),
  output: faultEntry,
  example: { body: { channel: 'CHANNEL', delayMs: 2000, times: 1 } },
  handle({ delayMs, times, ...input }, context) {
    const { get } = context;
    const catalog = get(channelsFeature);
    const channel = catalog.resolve(input.channel);
    const failure = failureFrom(input.fail);
    const reply = input.reply === undefined ? undefined : { value: decodeValue(input.reply) };
    if (catalog.typesOf(channel).every((type) => type === 'receive')) {
      throw invalid(
        'wrong-verb',
        `"${channel}" is a push, and faults are for calls from a page.`,
        'Choose an invoke or a send channel.',
      );
    }
    requireTraffic(catalog.typesOf(channel).filter((type) => type !== 'receive'));
    if (!catalog.hasHandler({ channel, type: 'invoke' }) && catalog.has({ channel, type: 'invoke' }))
      requireHooks(HOOKS.earlierHandlers);
    if (failure && reply) throw badOption('A call cannot both fail and have a reply.', USAGE);
    if (!failure && !reply && !delayMs) throw badOption('This fault would do nothing.', USAGE);
    const procedure = input.procedure?.trim();
    if (procedure === '') throw badOption('"procedure" is empty.', 'Leave it out for a fault on the whole channel.');
    const added = ok(get(faultsFeature).add({ channel, procedure, delayMs, fail: failure, reply, times }).toJSON());
    const hint = procedure && doubtAbout(context, channel, procedure);
    return hint ? { ...added, meta: { hint } } : added;
  },
});

const list = defineRoute('GET /ipc/faults', {
  name: 'faults',
  summary: 'List the active faults.',
  details: 'One that is used up is listed while it is `holding` calls.',
  output: faultEntry.array(),
  handle: (_input, { get }) => ok(get(faultsFeature).list()),
});

const remove = defineRoute('DELETE /ipc/faults', {
  name: 'removeFaults',
  summary: 'Remove the faults. Calls that they are holding back go on at once.',
  details: 'Answers as `GET` would, with those that are left.',
  input: z.object({
    channel: text().optional().describe("Only this channel's."),
    procedure: text().optional().describe("Only this procedure's."),
  }),
  output: faultEntry.array(),
  handle({ channel, procedure }, context) {
    const faults = context.get(faultsFeature);
    const hasFault = faults.list().some((fault) => fault.channel === channel);
    faults.remove(
      channel === undefined || hasFault ? channel : context.get(channelsFeature).resolve(channel),
      procedure?.trim(),
    );
    return list.handle({}, context);
  },
});

const inHealth: Addition = {
  appliesTo: ({ name }) => name === 'health',
  output: { faults: faultEntry.array().optional() },
  read: ({ get }) => ({ faults: unlessEmpty(get(faultsFeature).list()) }),
};

export const faultsRoutes = featureRoutes(faultsFeature, [add, list, remove], [inHealth]);
