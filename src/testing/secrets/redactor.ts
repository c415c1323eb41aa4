import { isJsonObject, type Json } from '../values/json.js';
import { MASK, maskText } from './maskText.js';
import { secretNameTest } from './secretNames.js';

export interface RedactOptions {
  /** More key names to mask, beside `password`, `accessToken` and the like. */
  keys?: readonly string[];
  /** Channels that carry a secret with no name. What the harness would keep of their calls is hidden whole. */
  channels?: readonly string[];
}

/** Masks secrets in what the harness keeps or dumps. */
export class Redactor {
  private readonly keys: string[] = [];
  private readonly channels = new Set<string>();
  private isSecret = secretNameTest();

  add({ keys = [], channels = [] }: RedactOptions): void {
    this.keys.push(...keys);
    this.isSecret = secretNameTest(this.keys);
    for (const channel of channels) this.channels.add(channel);
  }

  hidesChannel(channel: string): boolean {
    return this.channels.has(channel);
  }

  /** Whether to mask `value` under `key`. That a secret is unset, or a flag such as `hasPassword`, stays visible. */
  hides(key: unknown, value: unknown): boolean {
    const isHarmless =
      value == null || typeof value === 'boolean' || (isJsonObject(value) && value.$js === 'undefined');
    return typeof key === 'string' && !isHarmless && this.isSecret(key);
  }

  text(text: string): string {
    return maskText(text, this.isSecret);
  }

  /** Masks a value that `encode` made. */
  json(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    if (!isJsonObject(value)) return value;

    if ((value.$js === 'Map' || value.$js === 'Instance') && Array.isArray(value.value)) {
      return { ...value, value: value.value.map((entry) => this.entry(entry)) };
    }
    const masked = new Map<string, Json>();
    for (const [key, item] of Object.entries(value)) {
      // Keys that differ only in their secret, such as URLs, must not overwrite each other.
      const name = this.text(key);
      masked.set(masked.has(name) ? `${name} (${masked.size})` : name, this.field(key, item));
    }
    return Object.fromEntries(masked);
  }

  private entry(entry: Json): Json {
    if (!Array.isArray(entry) || entry.length !== 2) return this.json(entry);
    const [key, value] = entry as [Json, Json];
    return [this.json(key), this.field(key, value)];
  }

  private field(key: Json, value: Json): Json {
    return this.hides(key, value) ? MASK : this.json(value);
  }
}
