// Typed arguments. They never enter the address, which the history keeps and people pass on. The tab's storage carries
// them over a reload, but a browser writes that to disk to restore its tabs, so what may be a secret stays in memory.
import { orUndefined } from '../shared/orUndefined.js';
import { maskText } from '../shared/secrets/maskText.js';
import { isNamedLikeLogin, secretNameTest } from '../shared/secrets/secretNames.js';
import { appId } from './api.js';
import type { ChannelEntry } from './replies.js';

const isSecretName = secretNameTest();
const inMemory = new Map<string, { text: string; whyNotKept?: string }>();

/** Another app may come to have this port, and a channel of the same name. */
const keyOf = ({ type, channel }: ChannelEntry): string => `draft ${appId} ${type} ${channel}`;

export function draftOf(entry: ChannelEntry): { text?: string; whyNotKept?: string } {
  return inMemory.get(keyOf(entry)) ?? { text: sessionStorage.getItem(keyOf(entry)) ?? undefined };
}

export function keepDraft(entry: ChannelEntry, text: string): void {
  const key = keyOf(entry);
  sessionStorage.removeItem(key);
  const isSecret = text.trim() !== '' && mayHoldSecret(entry, text);
  const isStored = !isSecret && orUndefined(() => (sessionStorage.setItem(key, text), true));
  const why = isSecret ? 'they may hold a secret' : 'they are too long';
  inMemory.set(key, { text, whyNotKept: isStored ? undefined : why });
}

/** By words, since half-typed JSON has no structure yet, and a bare argument is named only in the signature. */
function mayHoldSecret({ channel, signature, args }: ChannelEntry, text: string): boolean {
  const words = [channel, signature, args, text].join(' ').match(/[\w-]+/g) ?? [];
  const asksForLogin = [channel, ...words].some(isNamedLikeLogin);
  return asksForLogin || words.some(isSecretName) || maskText(text, isSecretName) !== text;
}
