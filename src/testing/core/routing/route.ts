import type { Writable } from 'node:stream';
import { z } from 'zod';
import type { Caller } from '../../../shared/advice.js';
import type { Address } from '../../../shared/curl.js';
import { Failure, type Obstacle, type Reply } from '../../../shared/failure.js';
import type { RunFacts } from '../../../shared/gateway/protocol.js';
import type { RouteHead } from '../../../shared/routeSpec.js';
import type { Core, Feature } from '../feature.js';
import type { ScopedRequest } from '../requests/requests.js';
import { mapStacksIn } from '../sourceMaps/stacksInReply.js';
import type { CommonOptions } from './inputs.js';

/** The `data` of a route that answers with server-sent events. It writes them to `output` until that closes. */
export type Stream = (output: Writable, lastEventId: string | undefined) => void;

export interface Context extends Core, ScopedRequest, CommonOptions {
  address: Address;
  /** The `maxBytes` that the caller has given. Only that raises a route's own size, and not its client's default. */
  askedBytes?: number;
  /** No caller can have heard of anything that has happened in the app since then. */
  previousReplyAt: number;
  /** The caller has not said how much of a list it wants, and reads what it gets. */
  isGlance?: boolean;
  caller?: Caller;
  /** For `/health` and a restart, under `run`. */
  run?: RunFacts;
  route: Route;
  routes: readonly Route[];
}

/** The router, the index at `/`, OpenAPI, the client, the MCP tools and the reference page all come from these. */
export interface Route<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
> extends RouteHead {
  /** Markdown for the reference page. */
  details: string;
  /** The fields of the path, the query and the body together. */
  input: Input;
  /** The shape of `data`. It types the handler, and the tests check each reply against it. */
  output: Output;
  /** The shape of what may stand beside `data`. */
  beside?: z.ZodRawShape;
  /** It takes the options that features have for such routes, and does its work in `requests.run`. */
  runsAppCode?: boolean;
  /** Its reply may hold the app's errors, though it does not set `runsAppCode`. */
  showsErrors?: boolean;
  /** `data` has an envelope for each piece of work, which `maxBytes` should keep. */
  listsEnvelopes?: boolean;
  /**
   * How the body becomes input. By default it is a JSON object of fields. `arguments` reads it as a channel's
   * arguments, into `args`. `script` also takes bare JavaScript, into `js`.
   */
  body?: 'arguments' | 'script';
  /** `output` is the file that curl should write. */
  example?: { path?: string; body?: unknown; output?: string };
  /** The reply if the app quits before `handle` has answered, where that is no failure. */
  replyOnQuit?: Reply<z.output<Output>>;
  /** Those that apply to it. The table fills this in. */
  additions?: Addition[];
  /** Returns plain JSON, or throws a Failure. */
  handle(input: z.output<Input>, context: Context): Reply<z.output<Output>> | Promise<Reply<z.output<Output>>>;
}

/** What a feature adds to the routes of others: options, fields of `data`, or fields beside it. */
export interface Addition {
  appliesTo(route: Route): boolean;
  input?: z.ZodRawShape;
  output?: z.ZodRawShape;
  beside?: z.ZodRawShape;
  /** The values for `output`. A route that takes such additions calls `addedFields`. */
  read?(context: Context): object;
  /** What a route that waits is still waiting for, besides what it has `found` itself. It calls `addedObstacle`. */
  obstacle?(context: Context, found: Failure | undefined): Promise<Obstacle | undefined>;
}

/** `address` is the method and the path, as `mention` takes them. A word in capitals stands for that field of the input. */
export function defineRoute<Output extends z.ZodType, Input extends z.ZodObject = z.ZodObject<Record<never, never>>>(
  address: `${Route['method']} /${string}`,
  route: Omit<Route<Input, Output>, 'method' | 'path' | 'input'> & { input?: Input },
): Route<Input, Output> {
  const [method, path] = address.split(' ') as [Route['method'], string];
  return { method, path, input: z.object({}) as Input, ...route };
}

export const addedFields = (context: Context): object =>
  Object.assign({}, ...(context.route.additions ?? []).map(({ read }) => read?.(context)));

export async function addedObstacle(context: Context, found: Failure | undefined): Promise<Obstacle | undefined> {
  const { additions = [] } = context.route;
  return (await Promise.all(additions.map(({ obstacle }) => obstacle?.(context, found)))).find(Boolean);
}

/** Splits a path around its parameter, if it has one. */
export function pathParts({ path }: Route): { before: string; parameter?: string; after: string } {
  const [, before = path, parameter, after = ''] = /^(.*?)([A-Z]+)(.*)$/.exec(path) ?? [];
  return { before, parameter: parameter?.toLowerCase(), after };
}

/** The fields that a caller sets by name. */
export function optionNames(route: Route): string[] {
  const { parameter } = pathParts(route);
  return Object.keys(route.input.shape).filter((name) => name !== parameter && name !== 'args');
}

type FeatureRoutes = { feature: Feature; routes: Route[]; additions: Addition[] };

export function featureRoutes(feature: Feature, routes: Route[], additions: Addition[] = []): FeatureRoutes {
  return { feature, routes, additions };
}

/** All routes, each with what other features add to it, and the features that they need set up. */
export function routeTable(parts: FeatureRoutes[]): { features: Feature[]; routes: Route[] } {
  const allAdditions = parts.flatMap(({ additions }) => additions);
  const withAdditions = (route: Route): Route => {
    const additions = allAdditions.filter(({ appliesTo }) => appliesTo(route));
    return additions.reduce(extend, { ...route, additions, handle: withSourceStacks(route) });
  };
  return {
    features: parts.map(({ feature }) => feature),
    routes: parts.flatMap(({ routes }) => routes.map(withAdditions)),
  };
}

function withSourceStacks(route: Route): Route['handle'] {
  return async (input, context) => {
    context.places.isWanted = true;
    if (!route.runsAppCode && !route.showsErrors) return route.handle(input, context);
    try {
      const reply = await route.handle(input, context);
      await mapStacksIn(reply, context);
      return reply;
    } catch (error) {
      if (error instanceof Failure) await mapStacksIn(error.reply, context);
      throw error;
    }
  };
}

const extend = (route: Route, { input = {}, output, beside }: Addition): Route => ({
  ...route,
  input: route.input.extend(input),
  output: output ? (route.output as z.ZodObject).extend(output) : route.output,
  beside: { ...route.beside, ...beside },
});
