// tRPC's messages, as electron-trpc and trpc-electron send them, and as tRPC's own links do.
import { peekOwn } from '../../../../shared/values/peek.js';

export interface TrpcRequest {
  path: string;
  id: unknown;
  isSubscription: boolean;
  /** A transformer such as superjson has put the input under `json`, and expects the same of a reply. */
  isTransformed: boolean;
}

const isType = (type: unknown): boolean => type === 'query' || type === 'mutation' || type === 'subscription';

export function trpcRequestIn(message: unknown): TrpcRequest | undefined {
  const method = peekOwn(message, 'method');
  const operation = method === 'request' ? peekOwn(message, 'operation') : message;
  const type = isType(method) ? method : peekOwn(operation, 'type');
  if (!isType(type)) return undefined;
  const params = isType(method) ? peekOwn(message, 'params') : operation;
  const path = peekOwn(params, 'path');
  if (typeof path !== 'string') return undefined;
  return {
    path,
    id: peekOwn(operation, 'id'),
    isSubscription: type === 'subscription',
    isTransformed: peekOwn(peekOwn(params, 'input'), 'json') !== undefined,
  };
}

export const isTrpcStop = (message: unknown): boolean => peekOwn(message, 'method') === 'subscription.stop';

export function readTrpcReply(
  { isTransformed }: TrpcRequest,
  reply: unknown,
): { value: unknown; error: unknown; isLast: boolean } {
  const plain = (value: unknown): unknown => (isTransformed ? peekOwn(value, 'json') : value);
  const [result, error] = [peekOwn(reply, 'result'), peekOwn(reply, 'error')];
  return {
    value: plain(peekOwn(result, 'data')),
    error: plain(error) ?? error,
    isLast: error !== undefined || peekOwn(result, 'type') === 'stopped',
  };
}

export function trpcReply({ id, path, isTransformed }: TrpcRequest, value: unknown, message?: string): object {
  const wrapped = (json: unknown): unknown => (isTransformed ? { json } : json);
  if (message === undefined) return { id, result: { type: 'data', data: wrapped(value) } };
  return {
    id,
    error: wrapped({ message, code: -32603, data: { code: 'INTERNAL_SERVER_ERROR', httpStatus: 500, path } }),
  };
}
