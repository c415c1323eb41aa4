import type { Protocol } from 'devtools-protocol';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import { resultOf } from '../../core/debugger/remoteResult.js';
import type { SendCommand } from '../../core/pages/commands.js';

const NEXT = `function (lists, ...values) {
  return Object.assign(this.search.next(values.slice(0, lists), values.slice(lists)), { search: this.search });
}${OWN_SCRIPT_COMMENT}`;

/** Gives a `Search` the scopes that it asks for, to its end. False if `expression`, which makes it, is undefined. */
export async function runSearch(send: SendCommand, expression: string): Promise<boolean> {
  const objectGroup = uniqueId();
  const propertiesOf = (objectId: string): Promise<Protocol.Runtime.GetPropertiesResponse> =>
    send('Runtime.getProperties', { objectId, ownProperties: true });
  try {
    const first = `{const search = ${expression}; search && (${NEXT}).call({ search }, 0)}${OWN_SCRIPT_COMMENT}`;
    let batch = resultOf(
      await send('Runtime.evaluate', { expression: first, objectGroup, includeCommandLineAPI: true, silent: true }),
    );
    while (batch.objectId && batch.description !== 'Array(0)') {
      const { objectId } = batch;
      const items = (await propertiesOf(objectId)).result.filter(({ value }) => value?.type === 'function');
      const opened = await Promise.all(items.map(({ value }) => propertiesOf(value?.objectId as string)));
      const internals = opened.flatMap(({ internalProperties = [] }) => internalProperties);
      const named = (...names: string[]): Protocol.Runtime.CallArgument[] =>
        internals.flatMap(({ name, value }) =>
          names.includes(name) && value?.objectId ? { objectId: value.objectId } : [],
        );
      const lists = named('[[Scopes]]');
      const values = [{ value: lists.length }, ...lists, ...named('[[TargetFunction]]', '[[BoundThis]]')];
      batch = resultOf(
        await send('Runtime.callFunctionOn', { objectId, functionDeclaration: NEXT, arguments: values, silent: true }),
      );
    }
    return batch.objectId !== undefined;
  } finally {
    send('Runtime.releaseObjectGroup', { objectGroup }).catch(() => {});
  }
}
