import QuickLRU from 'quick-lru';
import { MASK } from './maskText.js';

/** Masking a shorter string would garble what is shown. */
const MIN_LENGTH = 4;
const MAX_LENGTH = 8000;
const MAX_SECRETS = 20;
const MAX_WHOLE_VALUES = 500;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

const newestFirst = (all: Iterable<string>, limit: number): string[] => [...new Set(all)].slice(0, limit);

/** Secrets that are known by their value. */
export class KnownSecrets {
  /** Grows with each secret, so that what was masked earlier can be looked at again. */
  generation = 0;
  /** Hears of each new one that is masked inside text. */
  onAdded?: (secret: string) => void;
  /** Newest first. */
  secrets: string[] = [];
  /** As they are written in text, JSON, URLs and forms. Longest first, since one may hold another. */
  private spellings: string[] = [];
  private readonly wholeValues = new QuickLRU<string, true>({ maxSize: MAX_WHOLE_VALUES });

  /** Masked only where it is a whole value, as a common word must be. */
  addWhole(secret: string): boolean {
    if (secret.length < MIN_LENGTH || secret.length > MAX_LENGTH) return false;
    if (!this.wholeValues.has(secret)) this.generation++;
    this.wholeValues.set(secret, true);
    return true;
  }

  /** Masked inside text too. It replaces what its field held a key earlier. */
  add(secret: string): void {
    if (!this.addWhole(secret) || this.secrets[0] === secret) return;
    const others = this.secrets.filter((other) => other !== secret.slice(0, -1));
    this.secrets = newestFirst([secret, ...others], MAX_SECRETS);
    const spelt = this.secrets.flatMap((each) => [
      each,
      JSON.stringify(each).slice(1, -1),
      encodeURIComponent(each.toWellFormed()),
      new URLSearchParams({ '': each }).toString().slice(1),
    ]);
    this.spellings = [...new Set(spelt)].sort((a, b) => b.length - a.length);
    this.onAdded?.(secret);
  }

  /** A quick test of JSON text. */
  mayBeIn(json: string): boolean {
    return this.spellings.some((secret) => json.includes(secret));
  }

  mask(text: string): string {
    if (this.wholeValues.has(text)) return MASK;
    return this.spellings.reduce((masked, secret) => maskCutStart(maskEach(masked, secret), secret), text);
  }
}

/** Letters alone are not masked inside a longer word. */
function maskEach(text: string, secret: string): string {
  if (!text.includes(secret)) return text;
  if (!/^\p{L}+$/u.test(secret)) return text.replaceAll(secret, MASK);
  return text.replaceAll(secret, (found, at: number) =>
    WORD_CHARACTER.test((text[at - 1] ?? '') + (text[at + found.length] ?? '')) ? found : MASK,
  );
}

/** A text may have been cut in the middle of the secret. */
function maskCutStart(text: string, secret: string): string {
  const cut = text.lastIndexOf('…');
  if (cut < MIN_LENGTH) return text;
  const start = secret.slice(0, MIN_LENGTH);
  for (
    let at = text.indexOf(start, cut - secret.length);
    at >= 0 && at <= cut - MIN_LENGTH;
    at = text.indexOf(start, at + 1)
  ) {
    if (secret.startsWith(text.slice(at, cut))) return text.slice(0, at) + MASK + text.slice(cut);
  }
  return text;
}
