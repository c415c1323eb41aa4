import type { Protocol } from 'devtools-protocol';
import { z } from 'zod';
import { invalid } from '../../../shared/failure.js';
import { nearest, unknownName } from '../../../shared/nearest.js';
import { clip, unlessEmpty, type Json } from '../../../shared/values/json.js';
import { isHandleOnceWrapper } from '../../core/electronInternals.js';
import type { SendCommand } from '../../core/pages/devtoolsSession.js';
import { RUNTIME } from '../../core/pages/scripts.js';

type Remote = Protocol.Runtime.RemoteObject;

export const closureScope = z.object({
  type: z.string(),
  // The function that it belongs to, where it has a name.
  name: z.string().optional(),
  variables: z.record(z.string(), z.custom<Json>()),
  // Variables beyond the limit, by name.
  omitted: z.string().array().optional(),
});
export type Scope = z.output<typeof closureScope>;

const VALUE_BUDGET = 2000;
const ONE_VALUE_BUDGET = 1_000_000;
/** A bundle puts all of its modules into one scope. */
const MAX_VALUES_SHOWN = 100;

const PREVIEW = `function (budget, ...values) { return ${RUNTIME}.previews(values, budget); }`;

/** The variables that a function has captured, innermost first. With `only`, that one variable, at length. */
export async function readScopes(send: SendCommand, value: Remote, only?: string): Promise<Scope[]> {
  const scopes: Scope[] = [];
  const names: string[] = [];
  for (const { objectId, description = '' } of await scopesOf(send, value)) {
    const [, type = '', name] = /^(.*?)(?: \((.*)\))?$/s.exec(description) ?? [];
    if (type === 'Global' || !objectId) continue;
    const all = await propertiesOf(send, objectId);
    names.push(...all.map((variable) => variable.name));
    const wanted = all.filter((variable) => (only ?? variable.name) === variable.name);
    // Data is what there is no other way to see.
    const ranked = wanted.toSorted(
      (a, b) => Number(a.value?.type === 'function') - Number(b.value?.type === 'function'),
    );
    const shown = ranked.slice(0, MAX_VALUES_SHOWN);
    const omitted = ranked.slice(MAX_VALUES_SHOWN).map((variable) => variable.name);
    if (shown.length === 0) continue;
    const values = await previewsOf(send, value, shown, only === undefined ? VALUE_BUDGET : ONE_VALUE_BUDGET);
    const variables = Object.fromEntries(shown.map((variable, index) => [variable.name, values[index] as Json]));
    scopes.push({ type: type.toLowerCase(), name, variables, omitted: unlessEmpty(omitted) });
  }
  if (only === undefined || scopes.length > 0) return scopes;
  throw unknownName(
    'unknown-variable',
    `The function has captured no "${clip(only, 200)}".`,
    nearest(only, names),
    'Leave out name to see them all.',
  );
}

async function propertiesOf(send: SendCommand, objectId: string): Promise<Protocol.Runtime.PropertyDescriptor[]> {
  return (await send('Runtime.getProperties', { objectId, ownProperties: true })).result;
}

/** Of the function itself, behind any `bind`, Proxy or `handleOnce`. */
async function scopesOf(send: SendCommand, value: Remote): Promise<Remote[]> {
  const { objectId, type, description = String(value.value) } = value;
  if (type !== 'function' || !objectId) {
    throw invalid(
      'not-a-function',
      `That is not a function, but ${clip(description, 100)}.`,
      'Name a function without calling it, such as store.save.',
    );
  }
  const { internalProperties = [] } = await send('Runtime.getProperties', { objectId, ownProperties: true });
  const internal = (name: string): Remote | undefined =>
    internalProperties.find((property) => property.name === name)?.value;
  const inner = internal('[[TargetFunction]]') ?? internal('[[Target]]');
  if (inner) return scopesOf(send, inner);

  const listId = internal('[[Scopes]]')?.objectId;
  const list = listId ? await propertiesOf(send, listId) : [];
  const scopes = list.flatMap((scope) => (/^\d+$/.test(scope.name) && scope.value) || []);
  if (scopes.length === 0) {
    throw invalid(
      'not-a-function',
      'That function is native code, as are those that come through contextBridge, so it has no scopes.',
      "Name one of the page's own functions, or a handler with { channel }.",
    );
  }
  if (!isHandleOnceWrapper(description)) return scopes;
  const captured = await propertiesOf(send, scopes[0]?.objectId as string);
  return scopesOf(send, captured.find((variable) => variable.value?.type === 'function')?.value as Remote);
}

async function previewsOf(
  send: SendCommand,
  { objectId }: Remote,
  variables: Protocol.Runtime.PropertyDescriptor[],
  budget: number,
): Promise<Json[]> {
  const args = variables.map(({ value: remote }) => ({
    objectId: remote?.objectId,
    value: remote?.value as unknown,
    unserializableValue: remote?.unserializableValue,
  }));
  const { result, exceptionDetails } = await send('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: PREVIEW,
    arguments: [{ value: budget }, ...args],
  });
  if (exceptionDetails) throw new Error(result.description);
  return JSON.parse(result.value as string) as Json[];
}
