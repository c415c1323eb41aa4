import type { Writable } from 'node:stream';
import type { z } from 'zod';
import type { Address } from '../../../shared/curl.js';
import type { Core } from '../core.js';
import type { Target } from '../pages/pages.js';

export interface Reply {
  ok: boolean;
  data?: unknown;
  meta?: object;
  effects?: object;
  /** In place of JSON. */
  file?: { type: string; body: Buffer | string; headers?: Record<string, string> };
  /** In place of a body: server-sent events, written to `output` until it closes. */
  stream?(output: Writable, lastEventId: string | undefined): void;
}

export interface Context extends Target {
  harness: Core;
  address: Address;
  routes: readonly Route[];
  /** The `timeout` option, if the caller gave one. */
  timeout?: number;
  maxBytes?: number;
  pick?: string;
}

/** One route. The router, the index at `/`, OpenAPI, the client, the MCP tools and the reference page all come from these. */
export interface Route<Input extends z.ZodObject = z.ZodObject> {
  /** Of the client's method, and in OpenAPI and MCP. */
  name: string;
  method: 'GET' | 'POST' | 'DELETE';
  /** A word in capitals stands for the input field of that name. */
  path: string;
  summary: string;
  /** Markdown for the reference page. */
  details: string;
  /** The fields of the path, the query and the body together. */
  input: Input;
  output: z.ZodType;
  /** In place of an envelope with `data`: the output's fields beside `ok`, the output alone, a PNG, or a stream. */
  answers?: 'fields' | 'document' | 'image' | 'events';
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
  replyOnQuit?: Reply;
  /** Returns plain JSON, or throws a Failure. */
  handle(input: z.output<Input>, context: Context): Reply | Promise<Reply>;
}

export function defineRoute<Input extends z.ZodObject>(route: Route<Input>): Route {
  return route as Route;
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
