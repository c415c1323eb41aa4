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
  // A reply is a secret by the words of its request, as in `get('apiKey')`.
  const asked = entry.requestArgs ? (JSON.parse(entry.requestArgs) as Json[]) : args;
  const names = procedure === undefined ? args : [procedure, ...asked.flatMap(wordsIn)];
  const answer = (value: Json): Json =>
    procedure === undefined ? value : inWrapper(value, (inner) => redactor.callResult(channel, names, inner));
  const shown = entry.requestArgs ? args.map(answer) : args;
  return {
    args: redactor.callArguments(channel, procedure === undefined ? shown : byProcedure(procedure, shown, redactor)),
    result: result && redactor.callResult(channel, names, answer(JSON.parse(result) as Json)),
    error: error && redactor.text(error),
  };
}

/** Changes the procedure's own values, and leaves the rest of its message. */
function inWrapper(value: Json, change: (inner: Json) => Json): Json {
  if (!isJsonObject(value)) return change(value);
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, WRAPPING_KEYS.has(key) ? inWrapper(field, change) : field]),
  );
}

function wordsIn(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  if (!isJsonObject(value)) return [value];
  return Object.entries(value).flatMap(([key, field]) =>
    WRAPPING_KEYS.has(key) ? wordsIn(field) : key === 'key' || key === 'name' ? [field] : [],
  );
}

function byProcedure(procedure: string, args: Json[], redactor: Redactor): Json[] {
  const mask = (value: Json): Json => {
    if (Array.isArray(value)) return redactor.callArguments(procedure, value);
    return typeof value === 'string' && value !== procedure ? redactor.field(procedure, value) : value;
  };
  const nameEnd =
    args.findIndex((arg) => typeof arg === 'string' && (arg === procedure || procedure.endsWith(`.${arg}`))) + 1;
  if (nameEnd === 0) return args.map((arg) => inWrapper(arg, mask));
  return [...args.slice(0, nameEnd), ...redactor.callArguments(procedure, args.slice(nameEnd))];
}
