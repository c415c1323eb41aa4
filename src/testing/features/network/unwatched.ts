import { app } from 'electron';
import type { Deadline } from '../../../shared/deadline.js';
import type { Core } from '../../core/feature.js';
import { isDegraded } from '../../core/degradation.js';
import { ELECTRON_NET } from '../networkTap/tapElectron.js';

const TARGETS_PATIENCE_MS = 200;
/** By the DevTools protocol's type of target. */
const OUT_OF_SIGHT: Record<string, string> = {
  worker: 'web workers',
  shared_worker: 'web workers',
  service_worker: 'service workers',
  iframe: 'frames in other processes',
};

/** The parts of the app that are running now, and whose requests cannot be seen. */
export async function unwatchedParts({ pages }: Core, deadline: Deadline): Promise<string[]> {
  const asking = pages.all()[0]?.devtools.send('Target.getTargets');
  const answer = asking && (await deadline.within(TARGETS_PATIENCE_MS).wait(asking.catch(() => undefined)));
  const ofPages = (answer?.targetInfos ?? []).filter(({ url }) => !url.startsWith('devtools:'));
  const hasUtility = app.getAppMetrics().some(({ serviceName }) => serviceName === 'node.mojom.NodeService');
  const parts = [
    ...ofPages.map(({ type }) => OUT_OF_SIGHT[type]),
    hasUtility && 'utility processes',
    isDegraded(ELECTRON_NET) && "Electron's net",
  ];
  return [...new Set(parts.filter((part) => typeof part === 'string'))];
}
