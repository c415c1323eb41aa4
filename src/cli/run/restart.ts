import { ok } from '../../ipc/envelope.js';
import { withMeta } from '../../shared/failure.js';
import { flagIn } from '../../shared/flagWords.js';
import type { Gateway } from '../../shared/gateway/gateway.js';
import { renderFor, type Incoming } from '../../shared/gateway/incoming.js';
import type { Answer } from '../../shared/gateway/linkedApp.js';
import { orUndefined } from '../../shared/orUndefined.js';
import type { JsonObject } from '../../shared/values/json.js';

/** For an app that blocks as it quits. */
const QUIT_MS = 5000;

/** Has the app quit, unless it cannot be asked or has unsaved work. Then starts anew, and waits for a window. */
export async function restartApp(gateway: Gateway, request: Incoming, startAnew: () => Promise<void>): Promise<Answer> {
  const refusal = await askToQuit(gateway, request);
  if (refusal) return refusal;
  await startAnew();

  const { forApp, deadline } = request;
  const wait = Math.max(1, Math.ceil(deadline.remaining));
  const asked = { method: 'GET', url: `/health?wait=${wait}`, receivedAt: Date.now(), allowedMs: wait };
  const health = await gateway.ask({ forApp: { ...forApp, ...asked }, topic: 'health', deadline, waitsForApp: true });
  if (health.status !== 200) return health;
  // After a build that has failed, a dev server may start the last good one.
  const { pid, stale } = (JSON.parse(Buffer.from(health.body as Uint8Array).toString()) as { data: JsonObject }).data;
  const restarted = ok({ pid });
  return renderFor(request, stale ? withMeta(restarted, { stale }) : restarted);
}

async function askToQuit(gateway: Gateway, request: Incoming): Promise<Answer | undefined> {
  const app = await gateway.settledApp();
  if (!app?.canAnswer) return undefined;
  const answer = await gateway.ask({ ...request, deadline: request.deadline.within(QUIT_MS) });
  if (app.isGone || answer.isLast) return undefined;
  // One that has blocked as it quits may be asking a person about unsaved work.
  return isForced(request) && answer.status !== 400 && answer.status !== 403 ? undefined : answer;
}

function isForced({ query, body }: Incoming): boolean {
  const force =
    query?.get('force') ?? orUndefined(() => (JSON.parse(new TextDecoder().decode(body)) as JsonObject).force);
  return flagIn(String(force)) === true;
}
