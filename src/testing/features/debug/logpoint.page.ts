// Part of each logpoint's condition, in a page or in the main process.
import { messageOf } from '../../../ipc/envelope.js';
import { clip, stringify } from '../../../shared/values/json.js';
import { preview } from '../../../shared/values/preview.js';
import { HIT_FUNCTION, type Hit } from './logpointProtocol.js';

const VALUE_BUDGET = 4000;

// The condition supplies these.
declare const id: number, rank: number, evaluate: () => unknown;

const report: Hit = { id, rank };
try {
  report.value = preview(evaluate(), VALUE_BUDGET);
} catch (error) {
  report.error = clip(`${(error as Error | undefined)?.name ?? 'Thrown'}: ${messageOf(error)}`, VALUE_BUDGET);
}
(Reflect.get(globalThis, HIT_FUNCTION) as (json: string) => void)(stringify(report));
