import { app } from 'electron';
import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { quotingHint } from '../../../shared/badJsonAdvice.js';
import type { Address } from '../../../shared/curl.js';
import { gistOf, INDEX_BYTES, indexLines, routesCalled } from '../../../shared/routeIndex.js';
import { flag, text } from '../../core/routing/inputs.js';
import { defineRoute, optionNames, type Route } from '../../core/routing/route.js';
import { exampleLine, optionSpecs, plainSchema, withoutLinks } from '../../core/routing/routeSpec.js';
import { typeHint } from '../../core/routing/schemaHints.js';

const BASICS = {
  start:
    'Find a channel: /ipc/channels?search=WORD. Call it: POST /ipc/invoke/CHANNEL, which skips the checks of a preload that has no api.invoke. Look: /ui/snapshot. Act: POST /ui/click {"ref":"e1"} or {"role":"button","name":"Save"}. Stores: /dev/stores-state. After an edit: /health?wait=30000&fresh. One route in full: /?route=PATH. All: /?all.',
  arguments:
    'The body is JSON. No body: no arguments. {"args":[a,b]}: a list. Anything else: the one argument. What JSON lacks is tagged: {"$js":"Date","value":"2030-01-31"}.',
  shells: quotingHint(process.platform),
  replies: '{ok:true,data} or {ok:false,code,detail,recovery}. recovery says what to do next.',
  options:
    'On every route: ?brief (fewer bytes), ?window=ID, ?timeout=MS, ?pick=a.b.0, ?maxBytes=N. On a call or an action: ?effects (what it caused), ?ran (your functions that ran), ?profile.',
};

const listed = z.object({
  method: z.string(),
  path: z.string(),
  summary: z.string(),
  options: z.string().optional(),
  curl: z.string(),
  name: z.string().optional(),
  details: z.string().optional(),
  input: z.record(z.string(), z.string()).optional(),
  data: z.string().optional(),
});
type Listed = z.output<typeof listed>;

const output = z
  .object({
    app: z.string(),
    start: z.string(),
    arguments: z.string(),
    shells: z.string(),
    replies: z.string(),
    options: z.string(),
    index: z.string().array(),
    routes: listed.array(),
  })
  .partial();

export const routeList = defineRoute('GET /', {
  name: 'routes',
  summary: 'List the routes, or explain one.',
  details:
    'Enough to start with no docs. It is under 4 KB, and `index` has each path with a few words. With `all`, and for the Node client, `routes` has an entry for each route. A browser gets the [dashboard](dashboard.md) here.',
  input: z.object({
    route: text().optional().describe("A route's name or path. Gives only that, with its options and its reply."),
    all: flag().optional().describe('Every route, with the names of its options and an example.'),
  }),
  output,
  handle({ route, all }, { routes, address, caller, pick }) {
    if (route) return ok({ routes: routesCalled(routes, route).map((each) => inFull(each, address)) });
    const basics = { app: app.getName(), ...BASICS };
    if (all ?? (caller === 'client' || /^\W*routes/.test(pick ?? '')))
      return ok({ ...basics, routes: routes.map((each) => entryOf(each, address)) });
    const room = INDEX_BYTES - Buffer.byteLength(`${JSON.stringify(ok({ ...basics, index: 0 }))}\n`);
    return ok({ ...basics, index: indexLines(rowsOf(routes), room) });
  },
});

/** One for each path, in the words of its first route. */
const rowsOf = (routes: readonly Route[]): { label: string; gist: string }[] =>
  Array.from(
    Map.groupBy(routes, ({ path }) => path),
    ([path, group]) => ({
      label: `${group.map(({ method }) => method).join('|')} ${path}`,
      gist: gistOf(group[0] as Route),
    }),
  );

function entryOf(route: Route, address: Address): Listed {
  const { method, path, summary } = route;
  const options = optionNames(route).join(', ') || undefined;
  return { method, path, summary, options, curl: exampleLine(route, address) };
}

function inFull(route: Route, address: Address): Listed {
  const input = optionSpecs(route.input, optionNames(route)).map(({ name, required, schema }) => [
    required ? name : `${name}?`,
    `${typeHint(schema)}. ${schema.description ?? ''}`.trim(),
  ]);
  const data = typeHint(plainSchema(route.output, 'input'));
  return {
    name: route.name,
    ...entryOf(route, address),
    options: undefined,
    details: withoutLinks(route.details),
    input: input.length > 0 ? Object.fromEntries(input) : undefined,
    data: data === 'unknown' ? undefined : data,
  };
}
