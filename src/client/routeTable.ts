import { encodeName } from '../shared/curl.js';
import { badOption } from '../shared/failure.js';
import { RESTART_TIMEOUT_MS } from '../shared/limits.js';
import type { OptionSpec, RouteSpec } from '../shared/routeSpec.js';

/** The table of routes as JSON, and the options that all routes share. The build fills it in. */
declare const ROUTE_TABLE_JSON: string;

export const { routes, common: commonOptions } = JSON.parse(ROUTE_TABLE_JSON) as {
  routes: RouteSpec[];
  common: OptionSpec[];
};

export type Input = Record<string, unknown>;

export interface HttpRequest {
  method: string;
  path: string;
  body?: string;
  /** How long the harness may take, if the input says. */
  allowedMs?: number;
}

/** Each field goes where the route reads it. The harness checks them. */
export function requestFor({ name, method, path, parameter, takesArguments }: RouteSpec, input: Input): HttpRequest {
  const given = Object.entries(input).filter(([key, value]) => value !== undefined && key !== parameter);
  const isInBody = ([key]: [string, unknown]): boolean =>
    takesArguments ? key === 'args' : method === 'POST' && !commonOptions.some((option) => option.name === key);
  const inBody = given.filter(isInBody);
  const query = new URLSearchParams(
    given.filter((field) => !isInBody(field)).map(([key, value]): [string, string] => [key, String(value)]),
  ).toString();

  const named = parameter && input[parameter];
  const word = typeof named === 'number' ? String(named) : named;
  if (parameter && (typeof word !== 'string' || !word))
    throw badOption(`${name} needs "${parameter}" as a string.`, 'Give it, and try again.');
  return {
    method,
    path: path.replace(/[A-Z]+/, () => encodeName(word as string)) + (query && `?${query}`),
    body: inBody.length > 0 ? JSON.stringify(Object.fromEntries(inBody)) : undefined,
    allowedMs: Number(input.wait) || Number(input.timeout) || (name === 'restart' ? RESTART_TIMEOUT_MS : undefined),
  };
}
