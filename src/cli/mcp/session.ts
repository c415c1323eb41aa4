import type { CallToolResult } from '@modelcontextprotocol/server';
import { inWords } from '../../client/chooseApp.js';
import { Connection, type Patience } from '../../client/connection.js';
import { routes, type Input } from '../../client/routeTable.js';
import { runningApps } from '../../client/runningApps.js';
import { stringifyFor } from '../../shared/advice.js';
import { badOption, Failure } from '../../shared/failure.js';
import { MCP_REPLY_BYTES } from '../../shared/limits.js';
import { toolCallInWords } from '../../shared/mcpTools.js';
import { nearest } from '../../shared/nearest.js';
import { orUndefined } from '../../shared/orUndefined.js';
import { routesCalled } from '../../shared/routeIndex.js';
import type { RouteSpec } from '../../shared/routeSpec.js';
import { isJsonObject, jsonIn, type Json, type JsonObject } from '../../shared/values/json.js';
import { imageResult, resultOf, routesResult } from './results.js';
import type { Tool } from './tools.js';

/** Models scale a wider picture down anyway. */
const DEFAULT_MAX_WIDTH = 1600;
const DEFAULT_LISTEN_MS = 2000;
const RESTART_MS = 5000;

/** One MCP client's way to its app. */
export class Session {
  private connection: Connection;
  private hasMetApp = false;

  constructor(port: string | undefined) {
    this.connection = new Connection('mcp', port);
  }

  async call(tool: Tool, given: Input, signal: AbortSignal): Promise<CallToolResult> {
    try {
      const { route, input } = routeOf(tool, given);
      if (route.name === 'routes') return routesResult(input);
      await this.connection.preferOwnApp();
      // An app that was here may be restarting. Otherwise the agent should hear at once that there is none.
      const patience = { waitMs: Number(input.wait) || (this.hasMetApp ? RESTART_MS : 0), signal };
      const result = await this.answer(route, input, patience);
      const stranger = !this.hasMetApp && this.connection.stranger;
      this.hasMetApp = true;
      const notice = `This is ${stranger && inWords([stranger])}: the only app that is running, but not this folder's.`;
      return stranger ? { ...result, content: [...result.content, { type: 'text', text: notice }] } : result;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return resultOf(JSON.parse(stringifyFor({ caller: 'mcp', routes }, error.reply)) as JsonObject);
    }
  }

  private async answer(route: RouteSpec, input: Input, patience: Patience): Promise<CallToolResult> {
    if (route.name === 'health') return this.status(route, input, patience);
    if (route.answers === 'events') return this.collect(route, input, patience);
    const limit = route.answers === 'image' ? { maxWidth: DEFAULT_MAX_WIDTH } : {};
    const reply = await this.connection.ask(route, { ...limit, ...input }, patience);
    if (Buffer.isBuffer(reply.data)) return imageResult(reply.data);

    // That refusal means that nothing has run, and the channel may be one for `send`.
    const isRefused = route.name === 'invoke' && (reply as JsonObject).reason === 'wrong-verb';
    const send = isRefused && routes.find(({ name }) => name === 'send');
    return send ? this.answer(send, input, patience) : resultOf(reply as JsonObject, route);
  }

  private async status(route: RouteSpec, { port, ...input }: Input, patience: Patience): Promise<CallToolResult> {
    const connection = port === undefined ? this.connection : new Connection('mcp', String(port));
    const reply = (await connection.ask(route, input, patience)) as JsonObject;
    this.connection = connection;
    const otherApps = (await runningApps()).filter((app) => app.port !== connection.port);
    return resultOf({ ...reply, ...(otherApps.length > 0 && { otherApps }) }, route);
  }

  private async collect(
    route: RouteSpec,
    { maxBytes = MCP_REPLY_BYTES, ...input }: Input,
    patience: Patience,
  ): Promise<CallToolResult> {
    const events: Json[] = [];
    let room = Number(maxBytes);
    for await (const { event, data } of await this.connection.listen(
      route,
      { timeout: DEFAULT_LISTEN_MS, ...input },
      patience,
    )) {
      if (event === 'failure') return resultOf(data as JsonObject);
      room -= Buffer.byteLength(JSON.stringify({ event, data })) + 1;
      if (room < 0) return resultOf({ ok: true, data: events, cut: 'More came. Filter them, or raise maxBytes.' });
      events.push({ event, data });
    }
    return resultOf({ ok: true, data: events });
  }
}

function routeOf({ name, routes: own, chooser }: Tool, given: Input): { route: RouteSpec; input: Input } {
  const { [chooser ?? '']: choice, options: sent, ...rest } = given;
  const options = unquoted(sent);
  const chosen = routes.find((route) => route.name.toLowerCase() === String(choice).trim().toLowerCase());
  const route = chooser ? own.find((candidate) => candidate === chosen) : own[0];
  if (!route) {
    const names = own.map((candidate) => candidate.name);
    const meant = chosen ? toolCallInWords(chosen) : callForPath(String(choice));
    const tip = meant ? `Use ${meant}.` : `Choose one of ${nearest(String(choice), names, names.length).join(', ')}.`;
    throw badOption(`The ${name} tool has no ${chooser} ${JSON.stringify(choice)}.`, tip);
  }
  if (options != null && !isJsonObject(options))
    throw badOption('"options" must be an object.', 'Send it as one, such as {"limit":5}.');
  const fields = Object.entries({ ...rest, ...options })
    .map(([key, value]): [string, unknown] => [key, takesStructure(route, key) ? unquoted(value) : value])
    .filter((field) => !isFiller(route, field));
  const input = Object.fromEntries(fields);
  return { route, input: route.takesArguments && 'args' in input ? { ...input, args: listOf(input.args) } : input };
}

/** Models that know the HTTP routes give their paths, such as `GET /dev/logs`. */
function callForPath(typed: string): string | undefined {
  const [route] = (typed.includes('/') && orUndefined(() => routesCalled(routes, typed))) || [];
  if (!route?.parameter) return route && toolCallInWords(route);
  const word = new RegExp(route.path.replace(/[A-Z]+/, '([^?]+)')).exec(typed)?.[1];
  return toolCallInWords(route, word ? { [route.parameter]: word } : {});
}

const takesStructure = ({ options }: RouteSpec, key: string): boolean =>
  key === 'only' ||
  options.some(({ name, schema }) => name === key && (schema.type === 'array' || schema.type === 'object'));

/** Models often send a list or an object as its JSON text. */
const unquoted = (value: unknown): unknown => (typeof jsonIn(value) === 'object' ? jsonIn(value) : value);

/** Models fill in the fields that they do not mean, with null or something empty. */
function isFiller({ options }: RouteSpec, [name, value]: [string, unknown]): boolean {
  const option = options.find((candidate) => candidate.name === name);
  const isEmpty = value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  if (!option) return name === 'args' || name === 'brief' ? value === null : isEmpty || !value;
  // A queued answer or a set reply may be anything.
  return isEmpty && !option.required && option.schema.type !== undefined;
}

function listOf(args: unknown): unknown[] {
  if (Array.isArray(args)) return args;
  if (typeof args !== 'string' || !/^\s*[[{]/.test(args)) return [args];
  throw badOption(
    '"args" is text that looks like JSON, which could mean two things.',
    'Send the list itself, as in "args": [{"id": 1}].',
  );
}
