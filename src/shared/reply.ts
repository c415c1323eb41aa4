import type { Fail, Ok } from '../ipc/envelope.js';
import type { FailureFields, FailureReply } from './failure.js';

export type Reply<Data = unknown> = (Ok<Data> | FailureReply | (Fail & Partial<FailureFields>)) & {
  meta?: Record<string, unknown>;
};

export const withMeta = (reply: Reply, fields: object): Reply => ({ ...reply, meta: { ...reply.meta, ...fields } });
