import { messageOf } from '../../ipc/envelope.js';
import { Failure, invalid } from '../failure.js';
import { MAX_DEPTH, TOO_DEEP } from '../limits.js';
import { decode, TagError } from '../values/decode.js';
import { clip, isJsonObject, LimitError, type Json } from '../values/json.js';

const MAX_BODY_SHOWN = 300;
/** A Map takes three levels of JSON for one of its own. `decode` applies the exact limit. */
const MAX_JSON_DEPTH = MAX_DEPTH * 3 + 3;

/** Undefined for an empty body. `advice` is added to the recovery for broken JSON. */
export function parseJson(text: string, advice = ''): Json | undefined {
  if (!text.trim()) return undefined;
  const inexact = scan(text);
  let json: Json;
  try {
    json = JSON.parse(text) as Json;
  } catch (error) {
    throw invalid(
      'bad-json',
      `The body is not JSON (${messageOf(error)}). It arrived as: ${clip(text, MAX_BODY_SHOWN)}`,
      `Keys and strings need double quotes, and the shell must keep them: -d '{"key":"value"}', -d '"text"' or -d @file.json.${advice}`,
    );
  }
  if (inexact === undefined) return json;
  const digits = clip(inexact, 40);
  throw invalid(
    'bad-json',
    `The number ${digits} has more digits than JavaScript keeps, so the handler would get another one.`,
    `Send it as a string, or as {"$js":"BigInt","value":"${digits}"}.`,
  );
}

/** The arguments of a call, from its body. */
export function argumentsFrom(body: Json | undefined): unknown[] {
  try {
    return argumentList(body).map((arg) => decode(arg));
  } catch (error) {
    if (error instanceof LimitError) throw tooDeep();
    if (!(error instanceof TagError)) throw error;
    throw invalid(
      'bad-tag',
      error.message,
      'Correct the tag. To send an object that has a $js key of its own, wrap it: {"$js":"Object","value":{…}}.',
    );
  }
}

function argumentList(body: Json | undefined): Json[] {
  if (body === undefined) return [];
  if (Array.isArray(body)) {
    const shown = short(body);
    throw invalid(
      'ambiguous-arguments',
      'A bare array could be the list of arguments or one argument.',
      `For a list, send {"args":${shown}}. For one argument that is an array, send {"args":[${shown}]}.`,
    );
  }
  if (!isJsonObject(body) || !Object.hasOwn(body, 'args')) return [body];

  const args = body.args as Json;
  if (Array.isArray(args) && Object.keys(body).length === 1) return args;
  throw invalid(
    'ambiguous-arguments',
    `The body has "args", but ${Array.isArray(args) ? 'other keys too' : 'not as an array'}, so it could be the list of arguments or one argument.`,
    `For a list, send {"args":${Array.isArray(args) ? short(args) : `[${short(args)}]`}}. To pass the whole object, send {"args":[${short(body)}]}.`,
  );
}

function short(json: Json): string {
  const text = JSON.stringify(json);
  if (text.length <= MAX_BODY_SHOWN) return text;
  return Array.isArray(json) ? '[…]' : isJsonObject(json) ? '{…}' : '"…"';
}

/**
 * Refuses deep nesting before `JSON.parse` spends seconds on it. Returns the first integer that parsing would round,
 * such as a 64-bit id.
 */
function scan(text: string): string | undefined {
  const tokens = /["[\]{}]|(?<![\d.])\d{16,}(?![\d.eE])/g;
  let depth = 0;
  let inexact: string | undefined;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') tokens.lastIndex = endOfString(text, tokens.lastIndex);
    else if (token === ']' || token === '}') depth--;
    else if (token !== '[' && token !== '{') inexact ??= isExact(token) ? undefined : token;
    else if (++depth > MAX_JSON_DEPTH) throw tooDeep();
  }
  return inexact;
}

function endOfString(text: string, from: number): number {
  for (let index = from; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '"') return index + 1;
  }
  return text.length;
}

function isExact(digits: string): boolean {
  const number = Number(digits);
  return String(number) === digits || (Number.isFinite(number) && BigInt(number) === BigInt(digits));
}

function tooDeep(): Failure {
  return new Failure({
    code: 'LIMIT_EXCEEDED',
    reason: 'too-deep',
    detail: `The body is ${TOO_DEEP}.`,
    recovery: 'Flatten the value, or send it as a string for the handler to parse.',
  });
}
