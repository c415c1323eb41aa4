// A function's variables, through the protocol, in a page or in the main process.
import type { Protocol } from 'devtools-protocol';
import { invalid } from '../../../shared/failure.js';
import { clip, type Json } from '../../../shared/values/json.js';
import { resultOf } from '../../core/debugger/remoteResult.js';
import type { SendCommand } from '../../core/pages/commands.js';
import { RUNTIME } from '../../core/pages/scripts.js';
import { locationIn, type Internals } from '../signatures/functionInternals.js';

export type Remote = Protocol.Runtime.RemoteObject;

export interface CapturedScope {
  type: string;
  name?: string;
  variables: Protocol.Runtime.PropertyDescriptor[];
}

export interface Captured {
  text: string;
  location?: Internals['location'];
  /** Innermost first, without the global one. */
  scopes: CapturedScope[];
}

const PREVIEW = `function (budget, ...values) { return ${RUNTIME}.previews(values, budget); }`;

/** By the function itself, behind any `bind` or Proxy. */
export async function capturedBy(send: SendCommand, value: Remote): Promise<Captured> {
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
  if (inner) return capturedBy(send, inner);

  const listId = internal('[[Scopes]]')?.objectId;
  const list = listId ? await propertiesOf(send, listId) : [];
  const remotes = list.flatMap((scope) => (/^\d+$/.test(scope.name) && scope.value) || []);
  if (remotes.length === 0) {
    throw invalid(
      'not-a-function',
      'That function is native code, as are those that come through contextBridge, so it has no scopes.',
      "Name one of the page's own functions, or a handler with { channel }.",
    );
  }
  const scopes: CapturedScope[] = [];
  for (const scope of remotes) {
    const [, kind = '', name] = /^(.*?)(?: \((.*)\))?$/s.exec(scope.description ?? '') ?? [];
    if (kind !== 'Global' && scope.objectId)
      scopes.push({ type: kind.toLowerCase(), name, variables: await propertiesOf(send, scope.objectId) });
  }
  return { text: description, location: locationIn(internal('[[FunctionLocation]]')?.value), scopes };
}

async function propertiesOf(send: SendCommand, objectId: string): Promise<Protocol.Runtime.PropertyDescriptor[]> {
  return (await send('Runtime.getProperties', { objectId, ownProperties: true })).result;
}

/** `near` is any object of the same world. */
export async function previewsOf(
  send: SendCommand,
  near: Remote,
  values: (Remote | undefined)[],
  budget: number,
): Promise<Json[]> {
  const args = values.map((remote) => ({
    objectId: remote?.objectId,
    value: remote?.value as unknown,
    unserializableValue: remote?.unserializableValue,
  }));
  const previews = await send('Runtime.callFunctionOn', {
    objectId: near.objectId,
    functionDeclaration: PREVIEW,
    arguments: [{ value: budget }, ...args],
  });
  return JSON.parse(resultOf(previews).value as string) as Json[];
}
