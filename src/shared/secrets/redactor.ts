import type { RedactOptions } from '../settings.js';
import { isJsonObject, isTaggedUndefined, setOwn, type Json, type JsonObject } from '../values/json.js';
import { isOwnErrorKey } from '../values/preview.js';
import { KnownSecrets } from './knownSecrets.js';
import { MASK, maskText } from './maskText.js';
import { isNamedLikeLogin, secretNameTest } from './secretNames.js';

/** How Electron and the wrappers introduce a handler's error, in main and in the page. */
const HANDLER_ERROR = /Error (?:occurred in handler for|invoking remote method) '(.{1,300}?)':/g;
const HEADER_NAME = /^(?:cookie|authorization|[a-z]+(?:-[a-z]+)+)$/i;
/** The next of a list of names, such as that of the headers which a server allows. */
const NEXT_HEADER_NAME = /^[A-Z][a-z]*(?:-[A-Z][a-z]*)+$/;
/** The last word of a log's label, or the last two of "API key". */
const LABEL_END = /(?:\w+ (?=key\W*$))?[\w.-]+(?=\W*$)/i;
const WORD_AFTER_WORD = /(?<=(?:^|\s)([\w.-]{1,40}) )\S{4,}/g;
const PLAIN_WORD = /^\W*\p{Lu}?\p{Ll}*\W*$/u;
const MAX_LABEL_LENGTH = 100;
/** A shorter password may well be a common word. */
const MIN_PASSWORD_IN_TEXT = 6;

/** Masks secrets in what the harness keeps or dumps. */
export class Redactor {
  private readonly keys: string[] = [];
  private readonly channels = new Set<string>();
  private readonly revealed: string[] = [];
  readonly known = new KnownSecrets();
  private isSecret = secretNameTest();

  add({ keys = [], channels = [], reveal = [] }: RedactOptions): void {
    this.keys.push(...keys);
    this.revealed.push(...reveal);
    this.isSecret = secretNameTest(this.keys, this.revealed);
    for (const channel of channels) this.channels.add(channel);
  }

  hidesChannel(channel: string): boolean {
    return this.channels.has(channel);
  }

  /** For what is hidden until it is asked for by this name. */
  reveals(name: string): boolean {
    return this.revealed.includes(name);
  }

  /** Learns the bare secrets that a redacted channel is called with. */
  noteCall(channel: string, args: unknown[]): void {
    if (!this.hidesChannel(channel)) return;
    for (const arg of args) if (typeof arg === 'string') this.known.add(arg);
  }

  /** Learns what a password field holds. */
  notePassword(password: string): void {
    const isCommonWord =
      password.length < MIN_PASSWORD_IN_TEXT || (/^[a-z]{1,8}$/i.test(password) && this.isSecret(password));
    if (isCommonWord) this.known.addWhole(password);
    else this.known.add(password);
  }

  /** Whether to mask `value` under `key`. That a secret is unset, or a flag such as `hasPassword`, stays visible. */
  hides(key: unknown, value: unknown): boolean {
    if (typeof key !== 'string' || !this.isSecret(key)) return false;
    return !(value == null || typeof value === 'boolean' || isTaggedUndefined(value));
  }

  /** As in `console.log('password', value)`. After other words, only what could be a secret: no sentence, and no count. */
  isLabelled(label: unknown, value: unknown): boolean {
    if (typeof label !== 'string' || label.length > MAX_LABEL_LENGTH || label.includes('%')) return false;
    if (typeof value !== 'string' && typeof value !== 'number') return false;
    const name = LABEL_END.exec(label)?.[0];
    return this.hides(name, value) && (name === label.trim() || /^\S{4,}$/.test(String(value)));
  }

  /** For a console call of which only the text is known. A plain word after a label is taken for part of a sentence. */
  labelledWords(text: string): string {
    return text.replace(WORD_AFTER_WORD, (word, label: string) =>
      !PLAIN_WORD.test(word) && this.isLabelled(label, word) ? MASK : word,
    );
  }

  /** In a flat list of names and values, such as Node's `rawHeaders`. */
  isHeaderValue(before: unknown, value: unknown): boolean {
    return (
      typeof value === 'string' &&
      this.hides(before, value) &&
      HEADER_NAME.test(before as string) &&
      !NEXT_HEADER_NAME.test(value)
    );
  }

  text(text: string): string {
    return maskText(this.known.mask(this.channels.size > 0 ? this.maskChannels(text) : text), this.isSecret);
  }

  /** An error's words are what a caller has asked for. Its other fields often hold a whole request. */
  errorFields(error: JsonObject): JsonObject {
    const own = Object.entries(error).filter(([key]) => isOwnErrorKey(key));
    return { ...error, ...this.object(Object.fromEntries(own)) };
  }

  /** Masks a value that `encode` made. */
  json(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item, index) => this.item(item, value[index - 1]));
    return isJsonObject(value) ? this.object(value) : value;
  }

  /** A bare string has a name after all if it follows one, as in `set('password', …)`, or by its channel. */
  callArguments(channel: string, args: Json[]): Json[] {
    const isLogin = isNamedLikeLogin(channel) && !this.revealed.includes(channel);
    return args.map((arg, index) =>
      isLogin && index > 0 && typeof arg === 'string' ? MASK : this.named([channel, args[index - 1]], arg),
    );
  }

  callResult(channel: string, args: Json[], result: Json): Json {
    const isEnvelope = isJsonObject(result) && result.ok === true && typeof result.data === 'string';
    const names = [channel, ...args];
    return isEnvelope
      ? { ...this.object(result), data: this.named(names, result.data as Json) }
      : this.named(names, result);
  }

  private named(names: (Json | undefined)[], value: Json): Json {
    return typeof value === 'string' && names.some((name) => this.hides(name, value)) ? MASK : this.item(value);
  }

  private maskChannels(text: string): string {
    const error = [...text.matchAll(HANDLER_ERROR)].find(([, channel = '']) => this.hidesChannel(channel));
    return error ? `${text.slice(0, error.index + error[0].length)} ${MASK}` : text;
  }

  /** In a list, a name comes as an option before its value, or as the first of a pair, as in a Map or headers. */
  item(item: Json, previous?: Json): Json {
    if (Array.isArray(item) && item.length === 2)
      return [this.json(item[0] as Json), this.field(item[0], item[1] as Json)];
    if (this.isHeaderValue(previous, item)) return MASK;
    const [option, name] = (typeof item === 'string' && /^(--[\w-]+)=/.exec(item)) || [];
    if (option && this.hides(name, item)) return option + MASK;
    const isOption = (json: Json | undefined): boolean => typeof json === 'string' && /^--[\w-]+$/.test(json);
    return isOption(previous) && !isOption(item) ? this.field(previous, item) : this.json(item);
  }

  private object(object: JsonObject): JsonObject {
    const masked: JsonObject = {};
    for (const [index, key] of Object.keys(object).entries()) {
      const shownKey = this.isSecret(key) && /^\w+$/.test(key) ? key : this.text(key);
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

  field(name: Json | undefined, value: Json): Json {
    return this.hides(name, value) ? MASK : this.json(value);
  }
}
