import { app } from 'electron';
import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import type { Deadline } from '../../../shared/deadline.js';
import { degradations } from '../../core/degradation.js';
import { asFailure, type Failure } from '../../../shared/failure.js';
import { quotingHint } from '../../../shared/badJsonAdvice.js';
import { MAX_TIMEOUT_MS } from '../../../shared/limits.js';
import { openApiDocument } from './openApiDocument.js';
import { needsReload } from '../../core/pages/pageFailures.js';
import { exampleLine } from '../../core/routing/exampleLine.js';
import { integer } from '../../core/routing/inputs.js';
import { defineRoute, optionNames, type Context } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';

/** How long a plain health check gives the page to show that it is not hung. */
const GLANCE_MS = 500;

const index = defineRoute({
  name: 'routes',
  method: 'GET',
  path: '/',
  summary: 'List every route, with a curl line for each.',
  details: 'Enough to start with no docs. A browser gets the [dashboard](clients.md#the-dashboard) here.',
  input: z.object({}),
  output: outputs.index,
  handle: (_input, { routes, address }) =>
    ok({
      app: app.getName(),
      start:
        'Find a channel at /ipc/channels, call it at /ipc/invoke/CHANNEL, and add ?effects=true to see the logs, pushes and change of state that it caused.',
      arguments:
        'The body is JSON. No body: no arguments. {"args":[a,b]}: a list. Anything else: the one argument. What JSON lacks is tagged: {"$js":"Date","value":"2030-01-31"}.',
      shells: quotingHint(process.platform),
      replies: '{ok:true,data} or {ok:false,code,detail,recovery}. recovery says what to do next.',
      options: 'On every route: ?window=ID, ?timeout=MS, ?pick=a.b.0 (a part of data), ?maxBytes=N.',
      routes: routes.map((route) => ({
        method: route.method,
        path: route.path,
        summary: route.summary,
        options: optionNames(route).join(', ') || undefined,
        curl: exampleLine(route, address),
      })),
    }),
});

const health = defineRoute({
  name: 'health',
  method: 'GET',
  path: '/health',
  summary: 'Say which app this is, and whether a window can take calls.',
  details:
    '`data` has `name`, `version`, `appPath`, `pid`, `port`, `startedAt`, `electron` and `ready`, and `faults` while there are any. `degraded: [{ feature, detail }]` lists the [hooks into Electron](compatibility.md#when-a-hook-does-not-take) that did not take. While `ready` is false, `notReady` gives the reason. If `wait` runs out, the reply is a `NOT_INITIALIZED` failure with the same `data`.',
  input: z.object({
    wait: integer(0, MAX_TIMEOUT_MS)
      .optional()
      .describe('Milliseconds to hold the reply until a window can take calls.'),
  }),
  output: outputs.health,
  example: { path: '/health?wait=10000' },
  async handle({ wait }, context) {
    const { harness, address, deadline } = context;
    if (wait) deadline.ms = wait;
    let obstacle = await obstacleToCalls(context, wait ? deadline : deadline.within(GLANCE_MS));
    while (obstacle && wait && !deadline.passed) {
      await harness.pages.nextChange(deadline);
      if (!deadline.passed) obstacle = await obstacleToCalls(context, deadline);
    }

    const faults = harness.faults.all();
    const data = {
      name: app.getName(),
      version: app.getVersion(),
      appPath: app.getAppPath(),
      pid: process.pid,
      port: address.port,
      startedAt: harness.startedAt.toISOString(),
      electron: process.versions.electron,
      ready: !obstacle,
      degraded: degradations(),
      faults: faults.length > 0 ? faults.map((fault) => fault.toJSON()) : undefined,
    };
    if (!obstacle) return ok(data);
    if (wait) throw obstacle.with({ code: 'NOT_INITIALIZED', data });
    const { reason, detail, recovery } = obstacle.reply;
    return ok({ ...data, notReady: { reason, detail, recovery } });
  },
});

async function obstacleToCalls({ harness, window }: Context, deadline: Deadline): Promise<Failure | undefined> {
  try {
    const page = await harness.pages.responsive({ window, deadline });
    return page.loadFailure() ?? (page.hasBridge || page.preload.isPresent ? undefined : needsReload(page.id));
  } catch (error) {
    return asFailure(error);
  }
}

const openApi = defineRoute({
  name: 'openapi',
  method: 'GET',
  path: '/openapi.json',
  summary: 'Describe every route, and each described channel, in OpenAPI 3.1.',
  details: 'The reply is the document itself. With `pick` or `maxBytes`, it is under `data` in an envelope.',
  input: z.object({}),
  output: outputs.fields,
  answers: 'document',
  handle(_input, context) {
    const body = `${JSON.stringify(openApiDocument(context))}\n`;
    if (context.pick || context.maxBytes) return ok(JSON.parse(body));
    return { ok: true, file: { type: 'application/json; charset=utf-8', body } };
  },
});

export const overviewOperations = [index, health, openApi];
