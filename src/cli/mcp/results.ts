// From a route's reply to a tool's result.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { routes, type Input } from '../../client/routeTable.js';
import { bodyInCurlLine } from '../../shared/curl.js';
import { toolCallInWords, toolOf } from '../../shared/mcpTools.js';
import { orUndefined } from '../../shared/orUndefined.js';
import { gistOf, INDEX_BYTES, indexLines, routesCalled } from '../../shared/routeIndex.js';
import type { RouteSpec } from '../../shared/routeSpec.js';
import { isJsonObject, type Json, type JsonObject } from '../../shared/values/json.js';

const text = (content: string): CallToolResult => ({ content: [{ type: 'text', text: content }] });

export function resultOf(reply: JsonObject, route?: RouteSpec): CallToolResult {
  if (!reply.ok) return { ...text(JSON.stringify(reply)), isError: true };

  const { data, channels } = reply;
  if (route?.name === 'snapshot' && isJsonObject(data) && typeof data.text === 'string')
    return text([data.text, data.cut, data.hint].filter(Boolean).join('\n\n'));
  if (route?.name === 'channels' && Array.isArray(channels)) reply.channels = channels.map(forAnAgent);
  if (route?.name === 'channel' && data) reply.data = forAnAgent(data);
  return text(JSON.stringify(reply));
}

export const imageResult = (png: Buffer): CallToolResult => ({
  content: [{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }],
});

/** In place of `GET /`, whose curl lines are of no use here. By default it lacks the routes that the tools explain. */
export function routesResult({ route: name, all }: Input): CallToolResult {
  if (name) return text(routesCalled(routes, String(name)).map(inFull).join('\n'));
  if (all) return text(routes.map(withOptions).join('\n'));
  const rows = routes
    .filter((route) => toolOf(route).chooser === 'route')
    .map((route) => ({ label: `${toolOf(route).tool} ${route.name}(${inputsOf(route, true)})`, gist: gistOf(route) }));
  const footer = `One route with all its options: ${toolCallInWords(routesCalled(routes, 'routes')[0] as RouteSpec, { route: 'NAME' })}.`;
  return text([...indexLines(rows, INDEX_BYTES - footer.length), footer].join('\n'));
}

function inputsOf({ parameter, takesArguments, options }: RouteSpec, areBare?: boolean): string {
  const fields = options.map(
    ({ name, required, schema }) =>
      `${name}${required ? '' : '?'}${schema.enum && !areBare ? `: ${schema.enum.join('|')}` : ''}`,
  );
  return [parameter, takesArguments && 'args: []', ...fields].filter(Boolean).join(', ');
}

const withOptions = (route: RouteSpec): string =>
  `${toolCallInWords(route).replace(/^the | tool/g, '')} (${inputsOf(route)}): ${route.summary}`;

const inFull = (route: RouteSpec): string =>
  [withOptions(route), ...route.options.map(({ name, schema }) => `  ${name}: ${schema.description}`)].join('\n');

/** With its example as `args`, and without what is empty. */
function forAnAgent(entry: Json): Json {
  if (!isJsonObject(entry)) return entry;
  const { example, ...rest } = entry;
  const fields = Object.entries(rest).filter(([, value]) => value !== null);
  const args = typeof example === 'string' ? argumentsIn(bodyInCurlLine(example)) : undefined;
  return { ...Object.fromEntries(fields), ...(args && { exampleArgs: args }) };
}

/** Undefined if the body was cut, or is not JSON. */
function argumentsIn(body = '{"args":[]}'): Json[] | undefined {
  const json = orUndefined(() => JSON.parse(body) as Json);
  if (json === undefined) return undefined;
  return isJsonObject(json) && Array.isArray(json.args) ? json.args : [json];
}
