import type { z } from 'zod';
import { invalid, type Failure } from '../failure.js';
import { didYouMean, nearest } from '../nearest.js';
import { commonOptions, type CommonOptions } from '../operations/inputs.js';
import { optionNames, type Operation } from '../operations/operation.js';
import { optionSpecs } from '../operations/routeSpec.js';
import { clip, isJsonObject } from '../values/json.js';
import { argumentsFrom, parseJson } from './jsonBody.js';
import type { Route } from './router.js';

const COMMON_NAMES = Object.keys(commonOptions.shape);
const BARE_CODE_TYPE = /^\s*(?:text|application)\/javascript\s*(?:;|$)/i;
const BARE_CODE_ADVICE =
  ' Code needs no escaping if it is sent bare: -H "Content-Type: text/javascript" --data-binary "@file.js"';

/** Checks the query's names, and reads the options that every route shares. */
export function readCommonOptions({ operation, query }: Route): CommonOptions {
  if (!query) return {};
  const known = [...optionNames(operation), ...COMMON_NAMES];
  for (const name of new Set(query.keys())) {
    if (!known.includes(name)) throw unknownOption(operation, name, known);
    if (new Set(query.getAll(name)).size > 1) throw givenTwice(name);
  }
  return validate(commonOptions, Object.fromEntries(query), operation);
}

/** An operation's input, from the path, the query and the body. */
export function readInput(
  { operation, fields, query }: Route,
  body: string,
  contentType = '',
): Record<string, unknown> {
  const fromBody = bodyFields(operation, body, contentType);
  if (!query) return validate(operation.input, Object.assign(fromBody, fields), operation);
  const repeated = Object.keys(fromBody).find((name) => query.has(name) && query.get(name) !== String(fromBody[name]));
  if (repeated) throw givenTwice(repeated);
  return validate(operation.input, { ...Object.fromEntries(query), ...fromBody, ...fields }, operation);
}

function bodyFields(operation: Operation, text: string, contentType: string): Record<string, unknown> {
  if (operation.body === 'arguments') return { args: argumentsFrom(parseJson(text)) };
  const takesCode = operation.body === 'script';
  if (takesCode && BARE_CODE_TYPE.test(contentType)) return { js: text };

  const body = parseJson(text, takesCode ? BARE_CODE_ADVICE : '') ?? {};
  if (!isJsonObject(body)) throw invalid('bad-option', 'The body must be a JSON object.', usage(operation));
  const known = optionNames(operation);
  for (const name of Object.keys(body)) {
    if (COMMON_NAMES.includes(name)) {
      throw invalid('bad-option', `"${name}" belongs in the query, not in the body.`, `Add ?${name}=… to the URL.`);
    }
    if (!known.includes(name)) throw unknownOption(operation, name, known, lackingFrom(body, operation));
  }
  return body;
}

function validate<Schema extends z.ZodObject>(
  schema: Schema,
  given: Record<string, unknown>,
  operation: Operation,
): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    if (given[name] === undefined) return `"${name}" is missing.`;
    return `"${name}" ${message}, but is ${clip(JSON.stringify(given[name]), 100)}.`;
  });
  throw invalid(
    'bad-option',
    [...new Set(problems)].join(' '),
    `Correct it and send the request again. ${usage(operation)}`,
  );
}

function usage(operation: Operation): string {
  const { method, path, example, body } = operation;
  const own = optionNames(operation);
  const takes = `${method} ${path} takes ${[...own, ...COMMON_NAMES].join(', ')}.`;
  if (body === 'arguments') return `${takes} The channel's arguments go in the body.`;
  return example?.body ? `${takes} A body that works: ${JSON.stringify(example.body)}` : takes;
}

/** An unknown field is most likely meant for one that is required and missing. */
function lackingFrom(body: object, operation: Operation): string[] {
  const options = optionSpecs(operation.input, optionNames(operation));
  return options.filter(({ name, required }) => required && !(name in body)).map(({ name }) => name);
}

function unknownOption(operation: Operation, name: string, known: string[], lacking: string[] = []): Failure {
  return invalid(
    'unknown-option',
    `There is no option "${clip(name, 100)}".`,
    didYouMean(nearest(name, lacking.length > 0 ? lacking : known, 1)) + usage(operation),
  );
}

function givenTwice(name: string): Failure {
  return invalid(
    'bad-option',
    `"${name}" is given twice, with different values.`,
    'Give it once. Write a list with commas.',
  );
}
