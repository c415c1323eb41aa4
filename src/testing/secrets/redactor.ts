import { isJsonObject, isTaggedUndefined, setOwn, type Json, type JsonObject } from '../values/json.js';
import { MASK, maskText } from './maskText.js';
import { secretNameTest } from './secretNames.js';

export interface RedactOptions {
  /** More key names to mask, beside `password`, `accessToken` and the like. */
  keys?: readonly string[];
  /** Channels that take a secret with no name. Their string arguments and their errors are masked. */
  channels?: readonly string[];
}

/** How Electron and the wrappers introduce a handler's error, in main and in the page. */
const HANDLER_ERROR = /Error (?:occurred in handler for|invoking remote method) '(.{1,300}?)':/g;
const MAX_BARE_SECRETS = 20;
/** Masking every occurrence of a shorter string would garble the logs. */
const MIN_BARE_SECRET_LENGTH = 4;
const MAX_BARE_SECRET_LENGTH = 8000;

/** Masks secrets in what the harness keeps or dumps. */
export class Redactor {
  private readonly keys: string[] = [];
  private readonly channels = new Set<string>();
  private isSecret = secretNameTest();
  private bareSecrets: string[] = [];
  private typedSecrets: string[] = [];

  add({ keys = [], channels = [] }: RedactOptions): void {
    this.keys.push(...keys);
    this.isSecret = secretNameTest(this.keys);
    for (const channel of channels) this.channels.add(channel);
  }

  hidesChannel(channel: string): boolean {
    return this.channels.has(channel);
  }

  /** Learns the bare secrets that a redacted channel is called with. */
  noteCall(channel: string, args: unknown[]): void {
    if (!this.hidesChannel(channel)) return;
    const secrets = args.filter(
      (arg): arg is string =>
        typeof arg === 'string' && arg.length >= MIN_BARE_SECRET_LENGTH && arg.length <= MAX_BARE_SECRET_LENGTH,
    );
    this.bareSecrets = [...new Set([...secrets, ...this.bareSecrets])].slice(0, MAX_BARE_SECRETS);
  }

  /** Learns what the harness has typed into a password field. It is masked where it is a whole value. */
  noteTyped(secret: string): void {
    if (secret.length < MIN_BARE_SECRET_LENGTH) return;
    this.typedSecrets = [...new Set([secret, ...this.typedSecrets])].slice(0, MAX_BARE_SECRETS);
  }

  /** Whether to mask `value` under `key`. That a secret is unset, or a flag such as `hasPassword`, stays visible. */
  hides(key: unknown, value: unknown): boolean {
    if (typeof key !== 'string' || !this.isSecret(key)) return false;
    return !(value == null || typeof value === 'boolean' || isTaggedUndefined(value));
  }

  text(text: string): string {
    if (this.typedSecrets.includes(text)) return MASK;
    return maskText(this.channels.size > 0 ? this.maskChannels(text) : text, this.isSecret);
  }

  /** Masks a value that `encode` made. */
  json(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item, index) => this.item(item, value[index - 1]));
    return isJsonObject(value) ? this.object(value) : value;
  }

  /** A bare string has a name after all if it follows one, as in `set('password', …)`, or the channel is called so. */
  callArguments(channel: string, args: Json[]): Json[] {
    return args.map((arg, index) => this.named([channel, args[index - 1]], arg));
  }

  callResult(channel: string, args: Json[], result: Json): Json {
    const isEnvelope = isJsonObject(result) && result.ok === true && typeof result.data === 'string';
    const names = [channel, args.at(-1)];
    return isEnvelope
      ? { ...this.object(result), data: this.named(names, result.data as Json) }
      : this.named(names, result);
  }

  private named(names: (Json | undefined)[], value: Json): Json {
    return typeof value === 'string' && names.some((name) => this.hides(name, value)) ? MASK : this.json(value);
  }

  private maskChannels(text: string): string {
    const error = [...text.matchAll(HANDLER_ERROR)].find(([, channel = '']) => this.hidesChannel(channel));
    const kept = error ? `${text.slice(0, error.index + error[0].length)} ${MASK}` : text;
    // Longest first, since one may hold another.
    const secrets = this.bareSecrets.toSorted((a, b) => b.length - a.length);
    return secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), kept);
  }

  /** In a list, a name comes as an option before its value, or as the first of a pair, as in a Map or headers. */
  private item(item: Json, previous: Json | undefined): Json {
    if (Array.isArray(item) && item.length === 2)
      return [this.json(item[0] as Json), this.field(item[0], item[1] as Json)];
    const isOption = (json: Json | undefined): boolean => typeof json === 'string' && /^--[\w-]+$/.test(json);
    return isOption(previous) && !isOption(item) ? this.field(previous, item) : this.json(item);
  }

  private object(object: JsonObject): JsonObject {
    const masked: JsonObject = {};
    for (const [index, key] of Object.keys(object).entries()) {
      const shownKey = this.text(key);
      const name = key === 'value' ? (object.name ?? object.key) : key;
      // Keys that differ only in their secret, such as URLs, must not overwrite each other.
      setOwn(
        masked,
        Object.hasOwn(masked, shownKey) ? `${shownKey} (${index})` : shownKey,
        this.field(name, object[key] as Json),
      );
    }
    return masked;
  }

  private field(name: Json | undefined, value: Json): Json {
    return this.hides(name, value) ? MASK : this.json(value);
  }
}
