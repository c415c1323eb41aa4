import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import type { Deadline } from '../../../shared/deadline.js';
import { asFailure, type Failure, type Obstacle } from '../../../shared/failure.js';
import { MAX_TIMEOUT_MS } from '../../../shared/limits.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { appFacts } from '../../core/appFacts.js';
import { degradations } from '../../core/degradation.js';
import { needsReload } from '../../core/pages/pageFailures.js';
import { integer, words } from '../../core/routing/inputs.js';
import { addedFields, addedObstacle, defineRoute, featureRoutes } from '../../core/routing/route.js';
import type { Context } from '../../core/routing/route.js';
import { openApiDocument } from './openApiDocument.js';
import { routeList } from './routeList.js';
import { overviewFeature } from './setup.js';

/** How long a plain health check gives the page to show that it is not hung. */
const GLANCE_MS = 500;

const health = defineRoute('GET /health', {
  name: 'health',
  summary: 'Say which app this is, and whether a window can take calls.',
  gist: 'Whether the app is ready',
  details:
    '`stale` lists the [source files that differ from the code that runs](rebuilds.md). It and `faults` are there while there are any. `degraded` lists the [features that could not hook into Electron](compatibility.md#degraded-features). While `ready` is false, `notReady` gives the reason. Under `run`, `previous` says how the start before this one ended. If `wait` runs out, the reply is a `NOT_INITIALIZED` failure with the same `data`.',
  input: z.object({
    wait: integer(0, MAX_TIMEOUT_MS)
      .optional()
      .describe('Milliseconds to hold the reply until a window can take calls.'),
  }),
  output: z.object({
    name: z.string(),
    version: z.string(),
    appPath: z.string(),
    pid: z.number(),
    port: z.number(),
    startedAt: z.string(),
    electron: z.string(),
    ready: z.boolean(),
    previous: z
      .object({
        pid: z.number(),
        endedAt: z.string(),
        code: z.number().optional(),
        signal: z.string().optional(),
        wasBlocked: z.boolean().optional(),
      })
      .optional(),
    notReady: z
      .object({ reason: z.string(), detail: words(), recovery: words(), data: z.unknown().optional() })
      .optional(),
    warnings: z.string().array().optional(),
    degraded: z.object({ feature: z.string(), detail: z.string() }).array().optional(),
  }),
  example: { path: '/health?wait=10000' },
  async handle({ wait }, context) {
    const { pages, address, deadline } = context;
    if (wait) deadline.ms = wait;
    let obstacle = await obstacleToCalls(context, wait ? deadline : deadline.within(GLANCE_MS));
    let awaited = wait ? await whatIsAwaited(context, obstacle) : undefined;
    while (awaited && !awaited.isFinal && !deadline.passed) {
      await pages.nextChange(deadline);
      // A page that answers is not called busy for having had the last few milliseconds to do so.
      const answers = pages.lookUp(context.window)?.status === 'ready';
      if (!deadline.passed) obstacle = await obstacleToCalls(context, answers ? deadline.atLeast(GLANCE_MS) : deadline);
      awaited = await whatIsAwaited(context, obstacle);
    }

    // First, since a feature may find something to warn of.
    const added = addedFields(context);
    const data = {
      ...appFacts(context),
      port: address.port,
      ready: !obstacle,
      previous: context.run?.previous,
      warnings: unlessEmpty([...context.warnings]),
      degraded: degradations(),
      ...added,
    };
    const { failure } = awaited ?? {};
    if (failure) throw failure.with({ code: 'NOT_INITIALIZED', data: { ...data, ...(failure.reply.data as object) } });
    if (!obstacle) return ok(data);
    const { reason, detail, recovery, data: facts } = obstacle.reply;
    return ok({ ...data, notReady: { reason, detail, recovery, data: facts } });
  },
});

async function whatIsAwaited(context: Context, failure: Failure | undefined): Promise<Obstacle | undefined> {
  const added = await addedObstacle(context, failure);
  return added ?? (failure && { failure, isFinal: context.pages.whyNoWindow()?.isFinal === true });
}

async function obstacleToCalls({ pages, window }: Context, deadline: Deadline): Promise<Failure | undefined> {
  try {
    const page = await pages.responsive({ window, deadline });
    return page.loadFailure() ?? (page.hasBridge || page.preload.isPresent ? undefined : needsReload(page.id));
  } catch (error) {
    return asFailure(error);
  }
}

const openApi = defineRoute('GET /openapi.json', {
  name: 'openapi',
  summary: 'Describe every route, and each described channel, in OpenAPI 3.1.',
  gist: 'OpenAPI, over 100 KB',
  details: 'The reply is the document itself. With `pick` or `maxBytes`, it is under `data` in an envelope.',
  output: z.record(z.string(), z.unknown()),
  answers: 'document',
  handle: (_input, context) => ok(openApiDocument(context)),
});

export const overviewRoutes = featureRoutes(overviewFeature, [routeList, health, openApi]);
