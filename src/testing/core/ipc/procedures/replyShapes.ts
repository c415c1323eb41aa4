// How a send asks for a reply, and how the push that gives it looks, where an app has made up its own way.
import { types } from 'node:util';
import { peekOwn } from '../../../../shared/values/peek.js';

export type RequestId = string | number;

/** A bare `id` may as well be that of a record. */
const REQUEST_ID_KEYS = [
  'requestId',
  'reqId',
  'callId',
  'correlationId',
  'callbackId',
  'replyTo',
  'replyChannel',
  'responseChannel',
];
const ID_KEYS = [...REQUEST_ID_KEYS, 'id'];
const RESULT_KEYS = ['result', 'data', 'response', 'value', 'payload'];
const FLAG_KEYS = ['ok', 'success'];
const MAX_ID_LENGTH = 200;

export const isId = (id: unknown): id is RequestId =>
  typeof id === 'number' || (typeof id === 'string' && id !== '' && id.length <= MAX_ID_LENGTH);

export const idKeyOf = (message: unknown): string | undefined => ID_KEYS.find((key) => isId(peekOwn(message, key)));

export const isNamedLikeReply = (channel: string): boolean => /reply|response|result|answer|callback/i.test(channel);

/** A reply that is an object with the request's id. */
export interface ReplyShape {
  channel: string;
  idKey: string;
  resultKey?: string;
  flagKey?: string;
  hasErrorObject?: boolean;
}

export interface Answer {
  value: unknown;
  error?: unknown;
}

/** Undefined for a message with no outcome, such as one about progress. `earlier` fills in what this one does not show. */
export function shapeOf(channel: string, idKey: string, reply: object, earlier?: ReplyShape): ReplyShape | undefined {
  const keyAmong = (keys: string[]): string | undefined => keys.find((key) => Object.hasOwn(reply, key));
  const [resultKey, flagKey, error] = [keyAmong(RESULT_KEYS), keyAmong(FLAG_KEYS), peekOwn(reply, 'error')];
  if (!resultKey && !flagKey && !Object.hasOwn(reply, 'error')) return undefined;
  const hasErrorObject = error ? typeof error === 'object' : earlier?.hasErrorObject;
  return { channel, idKey, resultKey: resultKey ?? earlier?.resultKey, flagKey, hasErrorObject };
}

export function readReply({ resultKey = 'result', flagKey }: ReplyShape, reply: unknown): Answer {
  const hasDeclined = flagKey && peekOwn(reply, flagKey) === false;
  return { value: hasDeclined ? reply : peekOwn(reply, resultKey), error: peekOwn(reply, 'error') || undefined };
}

/** For a reply whose id is its channel or its first argument: `(value)`, or `(error, value)` as in Node. */
export function readArguments(args: unknown[]): Answer {
  const [first, second] = args;
  if (types.isNativeError(first)) return { value: undefined, error: first };
  if (args.length === 2 && first == null) return { value: second };
  return { value: args.length > 1 ? args : first, error: peekOwn(first, 'error') || undefined };
}

export function replyIn(
  { idKey, resultKey = 'result', flagKey, hasErrorObject }: ReplyShape,
  id: RequestId,
  value: unknown,
  message?: string,
): object {
  const outcome =
    message === undefined ? { [resultKey]: value } : { error: hasErrorObject ? { code: -32603, message } : message };
  return { [idKey]: id, ...(flagKey && { [flagKey]: message === undefined }), ...outcome };
}
