import { badOption } from '../shared/failure.js';
import { didYouMean, nearest } from '../shared/nearest.js';
import { shorthandOf, type RouteSpec } from '../shared/routeSpec.js';
import { restore } from '../shared/values/decode.js';
import { encode } from '../shared/values/encode.js';
import type { Json } from '../shared/values/json.js';
import type { Connection } from './connection.js';
import { HarnessError, rethrow } from './harnessError.js';
import { routes, type Input } from './routeTable.js';
import type { App, Reply } from './types.js';

/** Long enough for a watcher to rebuild and restart the app. */
const RESTART_MS = 10_000;
/** The options that add a field of their name beside `data`. */
const BESIDE_DATA = ['effects', 'ran', 'profile'];

export function appOver(
  connection: Connection,
  defaults: Input = {},
  listening: { opened?: Promise<unknown> } = {},
): App {
  const patience = { waitMs: RESTART_MS };
  const encoded = (input: Input): Input =>
    Object.fromEntries(
      [defaults, input]
        .flatMap(Object.entries)
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => [
          key,
          key === 'args' && Array.isArray(value) ? Array.from(value, encode) : encode(value),
        ]),
    );

  async function request(route: RouteSpec, input: Input): Promise<Reply> {
    await listening.opened;
    const answer = await connection.ask(route, encoded(input), patience);
    const reply = (
      Buffer.isBuffer(answer.data) || route.answers === 'document' ? answer : restore(answer as Json)
    ) as Reply;
    if (!answer.ok) throw new HarnessError(reply as never);
    return reply;
  }

  /** It listens from now on, not from the first `next()`, and can be left while it waits. */
  function listen(route: RouteSpec, input: Input): AsyncIterableIterator<object> {
    const leaving = new AbortController();
    const opening = connection.listen(route, encoded(input), { ...patience, signal: leaving.signal });
    listening.opened = opening.catch(() => {});
    const done = { done: true, value: undefined } as const;
    return {
      [Symbol.asyncIterator]() {
        return this;
      },
      async next() {
        const { value } = await opening
          .then((events) => events.next())
          .catch((error: unknown) => (leaving.signal.aborted ? done : rethrow(error)));
        if (!value) return done;
        if (value.event === 'failure') throw new HarnessError(value.data as never);
        return { value: { event: value.event, data: restore(value.data) } };
      },
      return: async () => (leaving.abort(), done),
    };
  }

  const methodFor = (route: RouteSpec) => {
    if (route.answers === 'events') return (input: Input = {}) => listen(route, input);
    const call = async (values: unknown[]): Promise<unknown> => {
      const input = inputFrom(route, values);
      const beside = BESIDE_DATA.find((option) => input[option]);
      if (beside) {
        throw badOption(
          `${route.name} resolves to data alone.`,
          `For ${beside}, use app.request('${route.name}', { ${beside}: true, … }).`,
        );
      }
      const { ok, ...reply } = await request(route, input);
      return ok && 'data' in reply ? reply.data : reply;
    };
    return (...values: unknown[]) => call(values).catch(rethrow);
  };

  return {
    ...Object.fromEntries(routes.map((route) => [route.name, methodFor(route)])),
    get port() {
      return connection.port as number;
    },
    with: (options) => appOver(connection, { ...defaults, ...options }, listening),
    request: (name, input = {}) =>
      Promise.resolve(name)
        .then(routeNamed)
        .then((route) => request(route, input))
        .catch(rethrow),
  } as App;
}

function inputFrom(route: RouteSpec, [first, ...rest]: unknown[]): Input {
  if (route.takesArguments) return { [route.parameter as string]: first, args: rest };
  const shorthand = shorthandOf(route);
  if (shorthand && (typeof first === 'string' || (route.parameter && typeof first === 'number')))
    return { ...(rest[0] as Input), [shorthand]: first };
  if (first === undefined || (typeof first === 'object' && !Array.isArray(first))) return { ...first };
  if (shorthand && typeof first === 'function')
    throw badOption(`${route.name} takes a string, not a function.`, `Call it as app.${route.name}('…').`);
  const names = route.options.map(({ name }) => name).join(', ');
  throw badOption(`${route.name} takes an object of options.`, `Call it as app.${route.name}({ ${names} }).`);
}

function routeNamed(name: string): RouteSpec {
  const answering = routes.filter(({ answers }) => answers !== 'events');
  const route = answering.find((candidate) => candidate.name === name);
  if (route) return route;
  const names = answering.map((candidate) => candidate.name);
  const recovery = `${didYouMean(nearest(String(name), names))}Use the name of the app's method.`;
  throw badOption(`There is no route "${name}" with one reply.`, recovery);
}
