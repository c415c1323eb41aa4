import { z } from 'zod';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { Handle, type Dom } from '../dom.js';
import { nextFrames } from '../retryOnPage.js';
import { CONTROL_ROLES } from '../roles.js';
import { roleNamed } from '../snapshot/item.js';
import { ANOMALY_KINDS, MAX_OF_A_KIND, type Anomaly, type AnomalyKind } from './kinds.js';

const NEEDS_A_NAME = new Set([...CONTROL_ROLES, 'listbox', 'color', 'date-field', 'time-field']);
/** Each costs a trip to the page. */
const MAX_UNNAMED = 1000;
/** A drawer that is sliding in is off the screen for a moment. */
const MOTION_PATIENCE_MS = 1000;

export const anomaliesOutput = z.object({
  anomalies: z.object({ kind: z.enum(ANOMALY_KINDS), selector: z.string(), detail: z.string() }).array(),
  omitted: z.number().optional(),
  hint: z.string().optional(),
});

export async function findAnomalies(
  dom: Dom,
  redactor: Redactor,
  kinds: readonly AnomalyKind[],
): Promise<z.output<typeof anomaliesOutput>> {
  const patience = dom.deadline.within(Math.min(MOTION_PATIENCE_MS, dom.deadline.remaining / 2));
  while (!patience.passed && (await dom.inTop('isInMotion'))) await nextFrames(dom);
  const { parents } = await dom.frames();
  const scans = await Promise.all([...parents.keys()].map((frameId) => scanFrame(dom, frameId, kinds)));
  const found = scans.flatMap((scan) => scan.anomalies);
  const anomalies = ANOMALY_KINDS.flatMap((kind) => found.filter((one) => one.kind === kind).slice(0, MAX_OF_A_KIND));
  const omitted = scans.reduce((sum, scan) => sum + scan.count, 0) - anomalies.length;
  return {
    anomalies: anomalies.map(({ kind, selector, detail }) => ({ kind, selector, detail: redactor.text(detail) })),
    omitted: omitted || undefined,
    hint: omitted ? `Only the first ${MAX_OF_A_KIND} of a kind are listed. Fix those, and look again.` : undefined,
  };
}

async function scanFrame(
  dom: Dom,
  frameId: string,
  kinds: readonly AnomalyKind[],
): Promise<{ anomalies: Anomaly[]; count: number }> {
  const owners = await dom.ownersOf(frameId);
  const inPlay = await Promise.all(owners.map((owner) => dom.on(owner, 'isInPlay')));
  if (inPlay.includes(false)) return { anomalies: [], count: 0 };

  const unnamed = kinds.includes('unnamed-control') ? await unnamedIn(dom, frameId) : [];
  const wanted = kinds.filter((kind) => kind !== 'blank-page' || owners.length === 0);
  const { anomalies, count } = await dom.call(frameId, 'findAnomalies', wanted, ...unnamed);
  const prefix = anomalies.length > 0 ? await dom.prefixOf(frameId) : '';
  return { anomalies: anomalies.map((anomaly) => ({ ...anomaly, selector: prefix + anomaly.selector })), count };
}

/** Chromium computes the names, as it does for a screen reader. */
async function unnamedIn({ send }: Dom, frameId: string): Promise<Handle[]> {
  const { nodes } = await send('Accessibility.getFullAXTree', { frameId });
  // An icon font's glyph is no name.
  const isBlank = (name: unknown): boolean => !/[^\s\p{Co}]/u.test(String(name ?? ''));
  return nodes
    .filter(
      ({ ignored, role, name }) => !ignored && NEEDS_A_NAME.has(roleNamed(String(role?.value))) && isBlank(name?.value),
    )
    .flatMap(({ backendDOMNodeId }) => (backendDOMNodeId ? [new Handle(frameId, backendDOMNodeId)] : []))
    .slice(0, MAX_UNNAMED);
}
