import { z } from 'zod';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import type { Frame } from '../scene/frame.js';
import type { Scene } from '../scene/scene.js';
import { openShadowRoots } from '../scene/survey.js';
import { untilStill } from '../wake.js';
import { ANOMALY_KINDS, MAX_OF_A_KIND, type Anomaly, type AnomalyKind } from './kinds.js';

/** A drawer that is sliding in is off the screen for a moment. */
const MOTION_PATIENCE_MS = 1000;

export const anomaliesOutput = z.object({
  anomalies: z
    .object({ kind: z.enum(ANOMALY_KINDS), window: z.number().optional(), selector: z.string(), detail: z.string() })
    .array(),
  omitted: z.number().optional(),
  hint: z.string().optional(),
});

export async function findAnomalies(
  scene: Scene,
  redactor: Redactor,
  kinds: readonly AnomalyKind[],
): Promise<z.output<typeof anomaliesOutput>> {
  await Promise.all(scene.tops.map((top) => untilStill(top, MOTION_PATIENCE_MS)));
  await openShadowRoots(scene);
  const scans = await Promise.all(scene.frames.map((frame) => scanFrame(scene, frame, kinds)));
  const found = scans.flatMap((scan) => scan.anomalies);
  const anomalies = ANOMALY_KINDS.flatMap((kind) => found.filter((one) => one.kind === kind).slice(0, MAX_OF_A_KIND));
  const omitted = scans.reduce((sum, scan) => sum + scan.count, 0) - anomalies.length;
  return {
    anomalies: anomalies.map((anomaly) => ({ ...anomaly, detail: redactor.text(anomaly.detail) })),
    omitted: omitted || undefined,
    hint: omitted ? `Only the first ${MAX_OF_A_KIND} of a kind are listed. Fix those, and look again.` : undefined,
  };
}

async function scanFrame(
  { main, layers }: Scene,
  frame: Frame,
  kinds: readonly AnomalyKind[],
): Promise<{ anomalies: Anomaly[]; count: number }> {
  const inPlay = await Promise.all(frame.owners.map((owner) => owner.call('isInPlay')));
  if (inPlay.includes(false)) return { anomalies: [], count: 0 };

  // Among several views, a blank one may be a backdrop or a layer for pop-ups.
  const wanted = kinds.filter((kind) => kind !== 'blank-page' || (!frame.owner && layers.length < 2));
  const { anomalies, count } = await frame.call('findAnomalies', wanted);
  const prefix = anomalies.length > 0 ? await frame.prefix() : '';
  const window = frame.page === main.page ? undefined : frame.page.id;
  return {
    anomalies: anomalies.map((anomaly) => ({ ...anomaly, window, selector: prefix + anomaly.selector })),
    count,
  };
}
