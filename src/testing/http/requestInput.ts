import type { z } from 'zod';
import { advice, byCaller, mention, type Advice } from '../../shared/advice.js';
import { badOption, invalid, type Failure } from '../../shared/failure.js';
import { didYouMean, nearest } from '../../shared/nearest.js';
import { clip, isJsonObject } from '../../shared/values/json.js';
import { commonOptions, type CommonOptions } from '../core/routing/inputs.js';
import { optionNames, type Route } from '../core/routing/route.js';
import { optionSpecs } from '../core/routing/routeSpec.js';
import { argumentsFrom, parseJson } from './jsonBody.js';
import type { RouteMatch } from './router.js';

const COMMON_NAMES = Object.keys(commonOptions.shape);
const BARE_CODE_TYPE = /^\s*(?:text|application)\/javascript\s*(?:;|$)/i;
const BARE_CODE_ADVICE =
  ' Code needs no escaping if it is sent bare: -H "Content-Type: text/javascript" --data-binary "@file.js"';

/** Checks the query's names, and reads the options that every route shares. */
export function readCommonOptions({ route, query }: RouteMatch): CommonOptions {
  if (!query) return {};
  const known = [...optionNames(route), ...COMMON_NAMES];
  for (const name of new Set(query.keys())) {
    if (!known.includes(name)) throw unknownOption(route, name, known);
    if (new Set(query.getAll(name)).size > 1) throw givenTwice(name);
  }
  return validate(commonOptions, Object.fromEntries(query), route);
}

/** A route's input, from the path, the query and the body. */
export function readInput(
  { route, fields, query }: RouteMatch,
  body: string,
  contentType = '',
): Record<string, unknown> {
  const fromBody = bodyFields(route, body, contentType);
  if (!query) return validate(route.input, Object.assign(fromBody, fields), route);
  const repeated = Object.keys(fromBody).find((name) => query.has(name) && query.get(name) !== String(fromBody[name]));
  if (repeated) throw givenTwice(repeated);
  return validate(route.input, { ...Object.fromEntries(query), ...fromBody, ...fields }, route);
}

function bodyFields(route: Route, text: string, contentType: string): Record<string, unknown> {
  if (route.body === 'arguments') return { args: argumentsFrom(parseJson(text)) };
  const takesCode = route.body === 'script';
  if (takesCode && BARE_CODE_TYPE.test(contentType)) return { js: text };

  const body = parseJson(text, takesCode ? BARE_CODE_ADVICE : '') ?? {};
  if (!isJsonObject(body)) throw badOption('The body must be a JSON object.', usage(route));
  const known = optionNames(route);
  for (const name of Object.keys(body)) {
    if (COMMON_NAMES.includes(name))
      throw badOption(`"${name}" belongs in the query, not in the body.`, `Add ?${name}=… to the URL.`);
    if (!known.includes(name)) throw unknownOption(route, name, known, lackingFrom(body, route));
  }
  return body;
}

function validate<Schema extends z.ZodObject>(
  schema: Schema,
  given: Record<string, unknown>,
  route: Route,
): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    if (given[name] === undefined) return `"${name}" is missing.`;
    return `"${name}" ${message}, but is ${clip(JSON.stringify(given[name]), 100)}.`;
  });
  throw badOption([...new Set(problems)].join(' '), advice`Correct it and send the request again. ${usage(route)}`);
}

function usage(route: Route): Advice {
  const { method, path, example, body } = route;
  const takes = advice`${mention(`${method} ${path}`)} takes ${[...optionNames(route), ...COMMON_NAMES].join(', ')}.`;
  if (body === 'arguments')
    return advice`${takes} ${byCaller("The channel's arguments go in the body.", 'Its arguments go in "args", as a list.')}`;
  return advice`${takes}${example?.body !== undefined && advice` ${byCaller('A body', 'An input')} that works: ${JSON.stringify(example.body)}`}`;
}

/** An unknown field is most likely meant for one that is required and missing. */
function lackingFrom(body: object, route: Route): string[] {
  const options = optionSpecs(route.input, optionNames(route));
  return options.filter(({ name, required }) => required && !(name in body)).map(({ name }) => name);
}

function unknownOption(route: Route, name: string, known: string[], lacking: string[] = []): Failure {
  return invalid(
    'unknown-option',
    `There is no option "${clip(name, 100)}".`,
    advice`${didYouMean(nearest(name, lacking.length > 0 ? lacking : known, 1))}${usage(route)}`,
  );
}

function givenTwice(name: string): Failure {
  return badOption(`"${name}" is given twice, with different values.`, 'Give it once. Write a list with commas.');
}
