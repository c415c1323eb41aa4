import { messageOf } from '../../../ipc/envelope.js';
import { registry } from '../../../main/registry.js';
import { advice, mention } from '../../../shared/advice.js';
import { asFailure, failed, Failure, timedOut, type FailureReply } from '../../../shared/failure.js';
import { nearest, unknownName } from '../../../shared/nearest.js';
import { describeThrown } from '../../../shared/thrownError.js';
import { encode } from '../../../shared/values/encode.js';
import { clip, type Json, type JsonObject } from '../../../shared/values/json.js';
import type { Core } from '../../core/feature.js';
import type { Target } from '../../core/pages/pages.js';
import type { StoresQuery } from '../stores/readStores.js';
import { BUILT_IN_SOURCES } from './builtInSources.js';

export const SOURCE_TIMEOUT_MS = 2000;

export function sourceNames(): string[] {
  return [...new Set([...registry.stateSources.keys(), ...BUILT_IN_SOURCES.keys()])];
}

/** The source that a typed name means, in whatever case it was typed. Throws if there is none. */
export function resolveSource(typed: string): string {
  const names = sourceNames();
  const matches = names.includes(typed) ? [typed] : names.filter((name) => name.toLowerCase() === typed.toLowerCase());
  if (matches.length === 1) return matches[0] as string;
  throw unknownName(
    'unknown-source',
    `No state source is named "${clip(typed, 200)}".`,
    nearest(typed, names),
    advice`${mention('GET /dev/state-full')} reads them all, and registerStateSource(name, read) adds one.`,
  );
}

/** One source's value, masked. An app's source hides a built-in one of the same name. */
export async function readSource(core: Core, name: string, target: StoresQuery): Promise<Json> {
  const builtIn = registry.stateSources.has(name) ? undefined : BUILT_IN_SOURCES.get(name);
  const value = builtIn ? ((await builtIn(core, target)) as Json) : await readAppSource(core, name, target);
  return core.redactor.field(name, value);
}

/** Not masked. */
export async function readAppSource({ redactor }: Core, name: string, { deadline }: Target): Promise<Json> {
  const reading = new Promise((resolve) => resolve(registry.stateSources.get(name)?.())).then(encode, (error) => {
    throw failed(
      'source-threw',
      redactor.text(`The state source "${name}" threw: ${messageOf(error)}`),
      'The stack is in meta.error. Fix the function that was given to registerStateSource.',
      { mayHaveRun: true, meta: { error: redactor.json({ ...describeThrown(error) }) } },
    );
  });
  return deadline.enforce(reading, () =>
    timedOut(
      `The state source "${name}" had not answered after ${deadline.ms} ms.`,
      advice`Make it quicker, or allow more time with ${mention('GET /dev/SOURCE-state', { source: name, timeout: 'MS' })}.`,
      true,
    ),
  );
}

export interface Readings {
  values: JsonObject;
  errors: Record<string, FailureReply>;
}

/** A source that fails costs no other. */
export async function readEach(names: string[], read: (name: string) => Promise<Json>): Promise<Readings> {
  const results = await Promise.all(names.map(async (name) => [name, await read(name).catch(asFailure)] as const));
  const failures = results.flatMap(([name, result]) => (result instanceof Failure ? [[name, result.reply]] : []));
  const values = results.filter(([, result]) => !(result instanceof Failure));
  return { values: Object.fromEntries(values) as JsonObject, errors: Object.fromEntries(failures) };
}
