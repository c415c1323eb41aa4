// What the gateway answers in the place of an app that cannot.
import { ok } from '../../ipc/envelope.js';
import { advice, mention } from '../advice.js';
import { isGlance } from '../entryPage.js';
import { badOption, invalid, notReady, type Failure, type Reply } from '../failure.js';
import { flagIn } from '../flagWords.js';
import { LEVEL_SYNONYMS, type LogBuffer, type LogFilter } from '../logBuffer.js';
import { defaultBytesFor, isBriefFor } from '../render.js';
import type { JsonSchema } from '../routeSpec.js';
import { clip } from '../values/json.js';
import { numberIn, type Incoming } from './incoming.js';
import type { LinkedApp } from './linkedApp.js';

/** The options of `/dev/logs`. The build fills them in from the route, whose zod stays out of the gateway. */
declare const LOG_OPTIONS_JSON: string;
const LOG_OPTIONS = JSON.parse(LOG_OPTIONS_JSON) as Record<string, JsonSchema>;

export async function mainBlocked(app: LinkedApp, canRestart: boolean): Promise<Failure> {
  const data = await app.whereBlocked();
  const { blockedMs, call, stack = [] } = data;
  const frames = stack.filter((frame) => !/node:|^\.\.\. |<anonymous>\)$/.test(frame));
  const place = frames.find((frame) => !frame.includes('node_modules')) ?? frames[0] ?? (call ? undefined : stack[0]);
  const doing = call
    ? `It is waiting in ${call}${place ? `, called by ${place}` : ''}.`
    : place
      ? `It is running ${place}.`
      : 'It is in native code, such as a message box or a native module, or the process is suspended.';
  const remedy = call?.startsWith('dialog.') ? 'A person has to answer the dialog' : 'Wait if the work is only slow';
  return notReady(
    'main-blocked',
    `The main process has been blocked for ${blockedMs} ms. ${doing}`,
    advice`${remedy}. Otherwise fix that code, and ${canRestart ? advice`end the app with ${mention('POST /control/restart')}` : `end the app with: kill -9 ${app.facts.pid}`}`,
    { data },
  );
}

/** As `/health` gives an obstacle: under `notReady`, or as a failure if the caller has waited. */
export function healthWith(obstacle: Failure, facts: object, { waitsForApp }: Incoming): Reply {
  const { reason, detail, recovery, data } = obstacle.reply;
  const health = { ...facts, ready: false };
  if (waitsForApp) return obstacle.with({ data: { ...health, ...(data as object) } }).reply;
  return ok({ ...health, notReady: { reason, detail, recovery, data } });
}

/** As `/dev/logs` gives them. */
export function logsFrom(logs: LogBuffer, { query = new URLSearchParams(), forApp }: Incoming): Reply {
  const names = Object.keys(LOG_OPTIONS);
  const unknown = [...query.keys()].find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw invalid('unknown-option', `There is no option "${clip(unknown, 100)}".`, `Use ${names.join(', ')}.`);
  const options = Object.fromEntries(
    Object.entries(LOG_OPTIONS).map(([name, schema]) => [name, optionIn(query, name, schema)]),
  ) as unknown as LogFilter & { since?: number; limit: number; maxBytes?: number; brief?: boolean };
  const { caller } = forApp;
  const isBrief = options.brief ?? isBriefFor(caller);
  const maxBytes = options.maxBytes ?? defaultBytesFor(caller);
  return ok(logs.page(options, { ...options, maxBytes, isGlance: isGlance(query, caller, isBrief) }));
}

function optionIn(query: URLSearchParams, name: string, schema: JsonSchema): unknown {
  const text = query.get(name);
  if (text === null) return schema.default;
  const refuse = (must: string): never => {
    throw badOption(`"${name}" must be ${must}.`, 'Correct it and send the request again.');
  };
  if (schema.enum) {
    const word = text.trim().toLowerCase();
    const meant = schema.enum.find((each) => each === word || each === LEVEL_SYNONYMS[word]);
    return meant ?? refuse(`one of ${schema.enum.join(', ')}`);
  }
  if (schema.type === 'boolean') return flagIn(text) ?? refuse('true or false');
  if (schema.type !== 'integer') return text;
  const { minimum = 0, maximum } = schema;
  const number = numberIn(query, name, maximum) ?? -1;
  return number >= minimum ? number : refuse(`a whole number from ${minimum}${maximum ? ` to ${maximum}` : ''}`);
}
