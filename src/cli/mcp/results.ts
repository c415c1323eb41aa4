// From a route's reply to a tool's result.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { routes } from '../../client/routeTable.js';
import { bodyInCurlLine } from '../../shared/curl.js';
import type { RouteSpec } from '../../shared/routeSpec.js';
import { isJsonObject, type Json, type JsonObject } from '../../shared/values/json.js';
import { reword } from './reword.js';
import { callInWords } from './tools.js';

/** Where the harness, and not the app, has written advice. */
const ADVICE = ['meta.hint', 'meta.dialogs.*.hint', 'effects.hint', 'errors.*.recovery'];
const ADVICE_IN_DATA: Partial<Record<string, string[]>> = {
  health: ['data.notReady.recovery'],
  doctor: ['data.findings.*.recovery'],
  snapshot: ['data.cut'],
  dialogs: ['data.recent.*.hint'],
  anomalies: ['data.anomalies.*.detail'],
};

const text = (content: string): CallToolResult => ({ content: [{ type: 'text', text: content }] });

export function resultOf(reply: JsonObject, route?: RouteSpec): CallToolResult {
  const { error, dialogs } = isJsonObject(reply.meta) ? reply.meta : ({} as JsonObject);
  // A handler's own failure has no reason. The detail of a syntax error holds the caller's code.
  const paths = [
    ...ADVICE,
    ...(ADVICE_IN_DATA[route?.name ?? ''] ?? []),
    ...(reply.reason || error ? ['recovery'] : []),
    ...((reply.reason && reply.reason !== 'syntax-error') || (error && dialogs) ? ['detail'] : []),
  ];
  for (const path of paths) rewordAt(reply, path.split('.'));
  if (!reply.ok) return { ...text(JSON.stringify(reply)), isError: true };

  const { data, channels } = reply;
  if (route?.name === 'snapshot' && isJsonObject(data) && typeof data.text === 'string') {
    return text([data.text, data.cut, data.hint].filter(Boolean).join('\n\n'));
  }
  if (route?.name === 'channels' && Array.isArray(channels)) reply.channels = channels.map(forAnAgent);
  if (route?.name === 'channel' && data) reply.data = forAnAgent(data);
  return text(JSON.stringify(reply));
}

export const imageResult = (png: Buffer): CallToolResult => ({
  content: [{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }],
});

/** In place of the index at `/`, whose curl lines are of no use here. */
export function routesResult(): CallToolResult {
  const lines = routes.map((route) => {
    const { parameter, takesArguments, options, summary } = route;
    const fields = options.map(
      ({ name, required, schema }) => `${name}${required ? '' : '?'}${schema.enum ? `: ${schema.enum.join('|')}` : ''}`,
    );
    const all = [parameter, takesArguments && 'args: []', ...fields].filter(Boolean).join(', ');
    return `${callInWords(route).replace(/^the | tool/g, '')} (${all}): ${reword(summary).replace(/ Use curl.*|, with a curl.*(?=\.)/, '')}`;
  });
  return text(lines.join('\n'));
}

function rewordAt(holder: Json | undefined, [step = '', ...rest]: string[]): void {
  if (typeof holder !== 'object' || holder === null) return;
  const fields = holder as JsonObject;
  for (const key of step === '*' ? Object.keys(fields) : [step]) {
    const value = fields[key];
    if (rest.length > 0) rewordAt(value, rest);
    else if (typeof value === 'string') fields[key] = reword(value);
  }
}

/** With its example as `args`, and without what is empty. */
function forAnAgent(entry: Json): Json {
  if (!isJsonObject(entry)) return entry;
  const { example, ...rest } = entry;
  const fields = Object.entries(rest).filter(([, value]) => value !== null);
  const args = typeof example === 'string' ? argumentsIn(bodyInCurlLine(example)) : undefined;
  return { ...Object.fromEntries(fields), ...(args && { exampleArgs: args }) };
}

function argumentsIn(body: string | undefined): Json[] | undefined {
  try {
    const json = JSON.parse(body ?? '{"args":[]}') as Json;
    return isJsonObject(json) && Array.isArray(json.args) ? json.args : [json];
  } catch {
    // It was cut, or is not JSON.
    return undefined;
  }
}
