import { messageOf } from '../../ipc/envelope.js';
import { badJsonAdvice } from '../../shared/badJsonAdvice.js';
import { invalid } from '../../shared/failure.js';
import { clip, isJsonObject, type Json } from '../../shared/values/json.js';
import { firstRoundedInteger } from '../../shared/values/scanJson.js';
import { decodeValue, tooDeep } from '../core/routing/decodeValue.js';

const MAX_BODY_SHOWN = 300;

/** Undefined for an empty body. `tip` is added to the recovery for broken JSON. */
export function parseJson(text: string, tip = ''): Json | undefined {
  if (!text.trim()) return undefined;
  const inexact = scan(text);
  let json: Json;
  try {
    json = JSON.parse(text) as Json;
  } catch (error) {
    throw invalid(
      'bad-json',
      `The body is not JSON (${messageOf(error)}). It arrived as: ${clip(text, MAX_BODY_SHOWN)}`,
      badJsonAdvice(process.platform, text, error) + tip,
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
  return argumentList(body).map(decodeValue);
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

function scan(text: string): string | undefined {
  try {
    return firstRoundedInteger(text);
  } catch {
    throw tooDeep();
  }
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Without a BOM. */
export function asText(bytes: Uint8Array | undefined): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw invalid(
      'bad-encoding',
      'The body is not UTF-8 text.',
      'Save it as UTF-8, not UTF-16 or Latin-1, and send it uncompressed.',
    );
  }
}
