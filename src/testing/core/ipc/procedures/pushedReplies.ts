import { briefly } from '../../../../shared/values/briefly.js';
import { peekOwn } from '../../../../shared/values/peek.js';
import { operationOf, type IpcCall, type Push } from '../ipcCall.js';
import { idKeyOf, isId, isNamedLikeReply, readArguments, readReply, replyIn, shapeOf } from './replyShapes.js';
import type { Answer, ReplyShape, RequestId } from './replyShapes.js';
import { isTrpcStop, readTrpcReply, trpcReply, trpcRequestIn, type TrpcRequest } from './trpc.js';

const MAX_WAITING = 1000;
const MAX_LEARNT = 5000;

interface Waiting {
  call: IpcCall;
  id: RequestId;
  /** The id can only be a request's, so a reply may come on any channel. */
  isPlainlyId: boolean;
  trpc?: TrpcRequest;
  isJsonRpc: boolean;
}

interface Outcomes {
  answer(call: IpcCall, value: unknown, error?: unknown): void;
  fail(call: IpcCall, kind: 'threw', error: unknown): void;
  abandon(call: IpcCall): void;
}

const keyOf = (window: number | undefined, id: RequestId): string => `${window} ${id}`;

/** Pairs a send that carries an id with the push that brings that id back to the same page. */
export class PushedReplies {
  /** Two channels of one page may count their ids apart. */
  private readonly waiting = new Map<string, Waiting[]>();
  /** The procedures that have had a reply, and so are expected to have one again. */
  private readonly answered = new Set<string>();
  /** By the request's channel. */
  private readonly shapes = new Map<string, ReplyShape>();

  constructor(private readonly outcomes: Outcomes) {}

  /** Call it for each send, before its listeners run. */
  expect(call: IpcCall): void {
    const { args, procedure, channel, window } = call;
    const [message] = args;
    const isObject = typeof message === 'object';
    const trpc = procedure === undefined ? undefined : trpcRequestIn(message);
    const idKey = isObject && !trpc ? idKeyOf(message) : undefined;
    if (!procedure && (idKey ?? 'id') === 'id') return;
    const id = isObject ? (trpc ? trpc.id : idKey && peekOwn(message, idKey)) : procedure === args[1] && message;
    if (!isId(id)) return;

    const key = keyOf(window, id);
    const earlier = this.waiting.get(key)?.find((other) => other.call.channel === channel);
    if (earlier) this.abandon(earlier);
    if (isTrpcStop(message)) return;

    const isJsonRpc = peekOwn(message, 'jsonrpc') !== undefined;
    // A subscription's first event may be a long way off, and is no answer.
    call.awaitsAnswer = trpc ? !trpc.isSubscription : isJsonRpc || this.answered.has(operationOf(call));
    const isPlainlyId = idKey !== undefined && idKey !== 'id';
    this.waiting.set(key, [...(this.waiting.get(key) ?? []), { call, id, isPlainlyId, trpc, isJsonRpc }]);
    if (this.waiting.size > MAX_WAITING)
      for (const oldest of this.waiting.values().next().value ?? []) this.abandon(oldest);
  }

  /** Gives the request that this push answers its outcome, and returns that request. */
  settle(push: Push): IpcCall | undefined {
    if (this.waiting.size === 0) return undefined;
    const [waiting, answer] = this.byArguments(push) ?? this.byChannel(push) ?? [];
    if (!waiting || !answer) return undefined;
    const { call, trpc } = waiting;
    if (!trpc?.isSubscription || answer.isLast) this.forget(waiting);
    if (this.answered.size < MAX_LEARNT) this.answered.add(operationOf(call));
    if (!trpc?.isSubscription) this.outcomes.answer(call, answer.value, answer.error);
    else if (answer.error) this.outcomes.fail(call, 'threw', answer.error);
    return call;
  }

  /** The push that the app would send for this call's result or failure, if its way to reply is known. */
  replyTo(call: IpcCall): [channel: string, reply: object] | undefined {
    const waiting = [...this.waiting.values()].flat().find((each) => each.call === call);
    if (!waiting) return undefined;
    const { channel, result, failure } = call;
    const message = failure && briefly(failure.error);
    const shape = this.shapes.get(channel);
    if (waiting.trpc) return [shape?.channel ?? channel, trpcReply(waiting.trpc, result, message)];
    if (waiting.isJsonRpc) {
      const reply = replyIn({ channel, idKey: 'id', hasErrorObject: true }, waiting.id, result, message);
      return [shape?.channel ?? channel, { jsonrpc: '2.0', ...reply }];
    }
    return shape && [shape.channel, replyIn(shape, waiting.id, result, message)];
  }

  /** The page's document is gone, and the next one counts its ids anew. */
  leave(window: number): void {
    for (const each of [...this.waiting.values()].flat()) if (each.call.window === window) this.abandon(each);
  }

  private byArguments({ window, channel, args }: Push): [Waiting, Answer & { isLast?: boolean }] | undefined {
    const [message] = args;
    const idKey = idKeyOf(message);
    const id = idKey ? peekOwn(message, idKey) : message;
    const candidates = (isId(id) && this.waiting.get(keyOf(window, id))) || [];
    const waiting =
      candidates.find(({ call }) => call.channel === channel) ??
      candidates.find(({ call }) => isNamedLikeReply(channel) && channel.startsWith(call.channel)) ??
      candidates.find(({ isPlainlyId }) => isNamedLikeReply(channel) || (isPlainlyId && idKey));
    if (!waiting) return undefined;
    if (!idKey) return args.length > 1 ? [waiting, readArguments(args.slice(1))] : undefined;

    const shape = shapeOf(channel, idKey, message as object, this.shapes.get(waiting.call.channel));
    // Main may make requests of the page too, with ids of its own.
    if (!shape || peekOwn(message, 'method') !== undefined) return undefined;
    if (this.shapes.size < MAX_LEARNT) this.shapes.set(waiting.call.channel, shape);
    return [waiting, waiting.trpc ? readTrpcReply(waiting.trpc, message) : readReply(shape, message)];
  }

  /** A channel that was made up for one reply is the id, or ends with it. */
  private byChannel({ window, channel, args }: Push): [Waiting, Answer & { isLast?: boolean }] | undefined {
    for (const { index } of channel.matchAll(/^|(?<=[:/#._-])/g)) {
      const waiting = this.waiting
        .get(keyOf(window, channel.slice(index)))
        ?.find(({ isPlainlyId }) => (index === 0 ? isPlainlyId : isNamedLikeReply(channel.slice(0, index))));
      if (waiting) return [waiting, readArguments(args)];
    }
    return undefined;
  }

  private abandon(waiting: Waiting): void {
    this.forget(waiting);
    this.outcomes.abandon(waiting.call);
  }

  private forget(waiting: Waiting): void {
    const key = keyOf(waiting.call.window, waiting.id);
    const others = this.waiting.get(key)?.filter((other) => other !== waiting) ?? [];
    if (others.length > 0) this.waiting.set(key, others);
    else this.waiting.delete(key);
  }
}
