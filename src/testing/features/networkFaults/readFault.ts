import { z } from 'zod';
import { advice, mention } from '../../../shared/advice.js';
import { badOption } from '../../../shared/failure.js';
import { MAX_TIMEOUT_MS } from '../../../shared/limits.js';
import { clip, isJsonObject, jsonIn, type Json } from '../../../shared/values/json.js';
import { anyJson, flag, integer, text } from '../../core/routing/inputs.js';
import { failureNamed, FAILURES } from './failures.js';
import type { NetworkFaultSpec } from './networkFaults.js';

const USAGE =
  'Give url with delayMs and at most one of fail and reply, as in {"url":"/api/notes","reply":{"status":500,"body":"Down"}}, or {"offline":true}.';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t -~\x80-\xff]*$/;

export const faultInput = z.object({
  url: text().max(2000).optional().describe('Any part of the address. `*` stands for anything.'),
  method: text().optional().describe('Only requests with this method.'),
  delayMs: integer(0, MAX_TIMEOUT_MS).optional().describe('Milliseconds to hold each request back.'),
  fail: anyJson().describe(`\`true\`, or one of ${Object.keys(FAILURES).join(', ')}. The server is not asked.`),
  reply: anyJson().describe('`{ status, body, headers }`, each optional. The server is not asked.'),
  times: integer(1).optional().describe('How many requests it is for. The default is all, until it is removed.'),
  offline: flag().optional().describe("Fails every request but the dev server's. It stands alone."),
});

export function readFault({ offline, ...input }: z.output<typeof faultInput>): NetworkFaultSpec {
  const isAlone = Object.values(input).every((value) => value === undefined);
  if (offline && isAlone) return { offline };
  if (offline)
    throw badOption(
      '"offline" is for every address, and takes no other field.',
      'For one address, use url and "fail":"offline".',
    );
  if (offline === false && isAlone)
    throw badOption(
      'This fault would do nothing.',
      advice`Go online with ${mention('DELETE /dev/network/faults', { offline: true })}.`,
    );

  const { delayMs, times } = input;
  const url = input.url?.trim();
  if (!url) throw badOption('"url" is missing. For every address, give "*".', USAGE);
  const [fail, reply] = [failureFrom(input.fail), replyFrom(input.reply)];
  if (fail && reply) throw badOption('A request cannot both fail and have a reply.', USAGE);
  if (!fail && !reply && !delayMs) throw badOption('This fault would do nothing.', USAGE);
  return { url, method: input.method?.trim().toUpperCase() || undefined, delayMs, fail, reply, times };
}

function failureFrom(given: Json | undefined): NetworkFaultSpec['fail'] {
  const isOn = flag().safeParse(given ?? false).data;
  if (isOn !== undefined) return isOn || undefined;
  const named = typeof given === 'string' && failureNamed(given);
  if (named) return named;
  throw badOption(
    `"fail" must be true or one of ${Object.keys(FAILURES).join(', ')}. A network that fails has no status and no message.`,
    'For an error from the server, use reply: {"status":500,"body":"Down"}.',
  );
}

function replyFrom(given: Json | undefined): NetworkFaultSpec['reply'] {
  if (given === undefined) return undefined;
  const refuse = (detail: string): never => {
    throw badOption(detail, 'Send it as "reply":{"status":200,"body":…}. A body that is no string is sent as JSON.');
  };
  const fields = jsonIn(given) ?? given;
  if (!isJsonObject(fields)) return refuse('"reply" must be an object with status, body or headers.');
  const { status: givenStatus = 200, body, headers = {}, ...rest } = fields;
  const [unknown] = Object.keys(rest);
  if (unknown !== undefined) refuse(`"reply" takes status, body and headers, and no "${clip(unknown, 50)}".`);
  const status =
    integer(200, 599).safeParse(givenStatus).data ?? refuse('"reply.status" must be a whole number from 200 to 599.');
  if (!isJsonObject(headers)) return refuse('"reply.headers" must be an object of names and values.');
  const pairs = Object.entries(headers).map(([name, value]) =>
    HEADER_NAME.test(name) && typeof value !== 'object' && HEADER_VALUE.test(String(value))
      ? [name.toLowerCase(), String(value)]
      : refuse(`HTTP does not allow the header "${clip(name, 50)}" with that value.`),
  );
  return { status, body, headers: Object.fromEntries(pairs) as Record<string, string> };
}
