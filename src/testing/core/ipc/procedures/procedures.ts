import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { peekOwn } from '../../../../shared/values/peek.js';
import { wordsOf } from '../../../../shared/values/pick.js';
import { kindOfChannel, traitsOf, type ChannelKind, type NameTraits } from './naming.js';
import { trpcRequestIn } from './trpc.js';

const MAX_NAME_LENGTH = 100;
const MAX_REMEMBERED = 10_000;

const METHOD_KEYS = ['method', 'procedure'];
const NAME_KEYS = [...METHOD_KEYS, 'action', 'command', 'cmd', 'op', 'operation', 'fn', 'func', 'channel', 'type'];
const OWNER_KEYS = ['service', 'module', 'namespace', 'controller'];
export const PARAMETER_KEYS = ['params', 'args', 'arguments', 'input', 'payload'];

interface Channel {
  kind: ChannelKind;
  /** The first name such as `notes.add` that it carried. After a second one, names need no verb. */
  firstName?: string;
  carriesNames?: boolean;
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value): Value {
  if (map.size >= MAX_REMEMBERED) map.clear();
  map.set(key, value);
  return value;
}

/** Tells which operation a message asks for, where one channel carries many. In doubt there is none. */
export class Procedures {
  /** The steps from the arguments to the name, or false where there is none. */
  private readonly places = new Map<string, string[] | false>();
  private readonly channels = new Map<string, Channel>();
  private readonly traits = new Map<string, NameTraits | undefined>();

  constructor(private readonly redactor: Redactor) {}

  /** Takes the `procedure` of a channel's metadata. A path that begins with a key is in the first argument. */
  setPlace(channel: string, place: unknown): void {
    if (typeof place === 'boolean') this.places.set(channel, place && ['0']);
    if (typeof place !== 'string' && typeof place !== 'number') return;
    const steps = wordsOf(String(place).trim()).filter(Boolean);
    this.places.set(channel, /^\d+$/.test(steps[0] ?? '') ? steps : ['0', ...steps]);
  }

  nameIn(channel: string, args: unknown[]): string | undefined {
    const place = this.places.get(channel);
    if (place !== undefined) return place ? asName(place.reduce<unknown>(peekOwn, args)) : undefined;
    if (args.length === 0 || this.redactor.hidesChannel(channel)) return undefined;
    const known =
      this.channels.get(channel) ??
      remember(this.channels, channel, { kind: kindOfChannel(channel.slice(-MAX_NAME_LENGTH)) });
    const [first] = args;
    return typeof first === 'object' ? this.inObject(known, first) : this.inArguments(known, args);
  }

  /** For a message that has no channel to go by. */
  nameInMessage(message: unknown): string | undefined {
    return this.inObject({ kind: 'open' }, message);
  }

  /** `('notes.add', …)`, and on a pipe also `('notes', 'add', …)` and `(requestId, 'notes.add', …)`. */
  private inArguments(channel: Channel, [first, second]: unknown[]): string | undefined {
    if (channel.kind === 'operation') return undefined;
    const traits = this.traitsOf(first);
    if (channel.kind === 'pipe') {
      const next = traits?.isCompound || traits?.hasVerb ? undefined : this.traitsOf(second);
      if (traits && next?.hasVerb) return `${first as string}.${second as string}`;
      if (!traits && next && (next.hasVerb || (next.isCompound && typeof first === 'number'))) return second as string;
    }
    return traits && this.accepts(channel, first as string, traits) ? (first as string) : undefined;
  }

  private inObject(channel: Channel, message: unknown): string | undefined {
    const isOperation = channel.kind === 'operation';
    // Most messages end here.
    if (isOperation && peekOwn(message, 'method') === undefined && peekOwn(message, 'procedure') === undefined)
      return undefined;
    const trpc = trpcRequestIn(message);
    if (trpc) return this.traitsOf(trpc.path) || trpc.id !== undefined ? asName(trpc.path) : undefined;
    if (peekOwn(message, 'jsonrpc') !== undefined) return asName(peekOwn(message, 'method'));

    for (const key of isOperation ? METHOD_KEYS : NAME_KEYS) {
      const name = peekOwn(message, key) as string;
      const traits = this.traitsOf(name);
      if (!traits) continue;
      const isCall =
        METHOD_KEYS.includes(key) && PARAMETER_KEYS.some((other) => Object.hasOwn(message as object, other));
      if (isOperation ? !(isCall && traits.hasVerb) : !(isCall || this.accepts(channel, name, traits))) continue;
      const owner = OWNER_KEYS.map((other) => peekOwn(message, other)).find((each) => this.traitsOf(each));
      return owner ? `${owner as string}.${name}` : name;
    }
    return undefined;
  }

  private accepts(channel: Channel, name: string, { isCompound, hasVerb }: NameTraits): boolean {
    if (channel.kind === 'pipe') return true;
    if (channel.kind === 'settings') return hasVerb && !isCompound;
    if (hasVerb && isCompound) channel.carriesNames ||= (channel.firstName ??= name) !== name;
    return hasVerb || (isCompound && channel.carriesNames === true);
  }

  private traitsOf(text: unknown): NameTraits | undefined {
    if (typeof text !== 'string' || text.length > MAX_NAME_LENGTH) return undefined;
    if (this.traits.has(text)) return this.traits.get(text);
    const traits = traitsOf(text);
    return remember(this.traits, text, traits && this.redactor.text(text) === text ? traits : undefined);
  }
}

function asName(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value && value.length <= MAX_NAME_LENGTH ? value : undefined;
}
