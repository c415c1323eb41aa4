import { stringify } from '../../../shared/values/json.js';
import { exposedFunctions, type ExposedFunction } from '../../core/pages/exposed.page.js';
import { extendRuntime, reportingThrows } from '../../core/pages/runtime.page.js';
import { announce } from '../../core/preload/announce.page.js';
import { perform } from '../calls/perform.page.js';
import type { Exposure, FunctionOrder } from './protocol.js';

function functions(request: string): string {
  const { globals } = JSON.parse(request) as Exposure;
  return stringify(exposedFunctions(globals).map(({ path, call }) => ({ path, unread: call ? undefined : true })));
}

async function callFunction(request: string): Promise<string> {
  const order = JSON.parse(request) as FunctionOrder;
  const found = order.paths.reduce<ExposedFunction | undefined>(
    (first, path) => first ?? exposedFunctions(order.globals, path)[0],
    undefined,
  );
  if (!found?.call) return stringify({ kind: 'missing' });
  announce(order.requestId);
  return `{"path":${stringify(found.path)},${(await perform(order, found.call)).slice(1)}`;
}

extendRuntime({ functions: reportingThrows(functions), callFunction: reportingThrows(callFunction) });
