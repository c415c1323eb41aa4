import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { isJsonObject, type Json } from '../../../shared/values/json.js';
import { PARAMETER_KEYS } from '../../core/ipc/procedures/procedures.js';
import type { TraceEntry } from './trace.js';

/** The keys that lead from a request or a reply to the procedure's own values. */
const WRAPPING_KEYS = new Set([...PARAMETER_KEYS, 'operation', 'json', 'result', 'data', 'response', 'value']);

/** An entry's values, masked by its channel's name and in the same way by its procedure's. */
export function maskedValues(entry: TraceEntry, redactor: Redactor): { args: Json[]; result?: Json; error?: string } {
  const { channel, procedure, result, error } = entry;
  const args = JSON.parse(entry.args) as Json[];
  if (redactor.hidesChannel(channel) || redactor.hidesChannel(procedure ?? channel))
    return { args: args.map(() => MASK), result: result && MASK, error: error && MASK };
  const names = procedure === undefined ? args : [procedure, ...args];
  return {
    args: redactor.callArguments(channel, procedure === undefined ? args : byProcedure(procedure, args, redactor)),
    result: result && redactor.callResult(channel, names, JSON.parse(result) as Json),
    error: error && redactor.text(error),
  };
}

function byProcedure(procedure: string, args: Json[], redactor: Redactor): Json[] {
  const inWrapper = (value: Json): Json => {
    if (Array.isArray(value)) return redactor.callArguments(procedure, value);
    if (!isJsonObject(value))
      return typeof value === 'string' && value !== procedure ? redactor.field(procedure, value) : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, WRAPPING_KEYS.has(key) ? inWrapper(field) : field]),
    );
  };
  const nameEnd =
    args.findIndex((arg) => typeof arg === 'string' && (arg === procedure || procedure.endsWith(`.${arg}`))) + 1;
  if (nameEnd === 0) return args.map(inWrapper);
  return [...args.slice(0, nameEnd), ...redactor.callArguments(procedure, args.slice(nameEnd))];
}
