// What the gateway answers in the place of an app that cannot.
import { ok } from '../../ipc/envelope.js';
import { advice, mention } from '../advice.js';
import { badOption, invalid, notReady, type Failure, type Reply } from '../failure.js';
import { LEVELS, LOG_SOURCES, type LogBuffer } from '../logBuffer.js';
import { clip } from '../values/json.js';
import { numberIn, type Incoming } from './incoming.js';
import type { LinkedApp } from './linkedApp.js';

const LOG_OPTIONS = ['limit', 'since', 'level', 'source', 'search', 'window', 'timeout', 'pick', 'maxBytes'];
const DEFAULT_LOG_LIMIT = 100;

export async function mainBlocked(app: LinkedApp, canRestart: boolean): Promise<Failure> {
  const data = await app.whereBlocked();
  const { blockedMs, call, stack = [] } = data;
  const place = stack.find((frame) => !/node_modules|node:|^\.\.\. |<anonymous>\)$/.test(frame)) ?? stack[0];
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
export function logsFrom(logs: LogBuffer, { query = new URLSearchParams() }: Incoming): Reply {
  const unknown = [...query.keys()].find((name) => !LOG_OPTIONS.includes(name));
  if (unknown !== undefined)
    throw invalid('unknown-option', `There is no option "${clip(unknown, 100)}".`, `Use ${LOG_OPTIONS.join(', ')}.`);
  const read = <Value>(name: string, value: Value | undefined, must: string): Value | undefined => {
    if (value !== undefined || !query.has(name)) return value;
    throw badOption(`"${name}" must be ${must}.`, 'Correct it and send the request again.');
  };
  const whole = (name: string): number | undefined => read(name, numberIn(query, name), 'a whole number');
  const choice = <Word extends string>(name: string, words: readonly Word[]): Word | undefined => {
    const given = query.get(name)?.trim().toLowerCase().replace('warning', 'warn');
    return read(
      name,
      words.find((word) => word === given),
      `one of ${words.join(', ')}`,
    );
  };
  const [since = 0, limit = DEFAULT_LOG_LIMIT, maxBytes, window] = ['since', 'limit', 'maxBytes', 'window'].map(whole);
  const filter = { level: choice('level', LEVELS), source: choice('source', LOG_SOURCES), window };
  return ok(logs.page({ ...filter, search: query.get('search') ?? undefined }, { since, limit, maxBytes }));
}
