// What is said of the app above every view.
import type { VNode } from 'preact';
import { withQuery } from './api.js';
import { faultsIn } from './healthView.js';
import { counted, Problem } from './parts.js';
import { go, place } from './place.js';
import type { App } from './useApp.js';

const RESTART = '/control/restart';
const ABSENCES: Record<string, string> = {
  'app-starting': 'Starting…',
  'startup-error': 'Failed to start',
  'app-exited': 'Exited',
  'main-blocked': 'Not responding',
  frozen: 'Not responding',
  unreachable: 'Reconnecting…',
  'other-app': 'Replaced',
  'no-window': 'No such window',
};
/** Those that `force` overcomes. */
const VETOES = ['unsaved-work', 'still-running'];

const openHealth = (): void => go({ view: 'health' }, 'step');

function brokenPage({ windows }: App): string | undefined {
  const status = windows.find((entry) => (place.window ? String(entry.id) === place.window : entry.default))?.status;
  return status === 'busy' || status === 'crashed' ? `Page ${status}` : undefined;
}

function stateOf(app: App): [words: string, tone: string] {
  const { name, trouble, control } = app;
  if (control.isWaiting) return [control.path?.startsWith(RESTART) ? 'Restarting…' : 'Reloading…', 'warn'];
  if (trouble?.code === 'UNAUTHORIZED') return ['Refused', 'bad'];
  const words = ABSENCES[trouble?.reason ?? ''] ?? brokenPage(app) ?? (trouble && 'Not ready');
  return words ? [words, 'bad'] : name ? ['Connected', 'good'] : ['Connecting…', 'muted'];
}

export function Status({ app }: { app: App }): VNode {
  const { health, control } = app;
  const [words, tone] = stateOf(app);
  const faults = faultsIn(health).length;
  const warnings = (health.warnings?.length ?? 0) + (health.degraded?.length ?? 0);
  // Each of these changes what the other views mean.
  const concerns = [
    health.stale?.length && 'Stale code',
    health.errors && counted(health.errors.count, 'error'),
    faults && counted(faults, 'fault'),
    warnings && counted(warnings, 'warning'),
  ].filter(Boolean);
  return (
    <div class="status">
      {concerns.length > 0 && (
        <button class="tag warn" onClick={openHealth}>
          {concerns.join(' · ')}
        </button>
      )}
      <span role="status" class={`link ${tone}`}>
        {words}
      </span>
      <button aria-disabled={control.isWaiting} onClick={() => control.start(RESTART)}>
        Restart
      </button>
    </div>
  );
}

export function Banners({ app }: { app: App }): VNode | null {
  const { trouble, control } = app;
  // In the middle of a restart, an absence is no news.
  if ((control.isWaiting && trouble?.reason !== 'main-blocked') || trouble?.reason === 'bad-token') return null;
  const { path = '', reply } = control;
  // A start that has failed is told by the heartbeat, which also knows when that is over.
  const refusal = reply?.ok === false && !(reply.reason && reply.reason in ABSENCES) ? reply : undefined;
  const forced = `${path}${path.includes('?') ? '&' : '?'}force=true`;
  return (
    <>
      <Problem failure={refusal}>
        {VETOES.includes(refusal?.reason ?? '') && (
          <button onClick={() => control.start(forced)}>
            {path.startsWith(RESTART) ? 'Restart' : 'Reload'} anyway
          </button>
        )}
        <button onClick={control.dismiss}>Dismiss</button>
      </Problem>
      <Problem failure={trouble}>
        {trouble?.reason === 'other-app' && <button onClick={() => location.reload()}>Switch to it</button>}
        {brokenPage(app) && !ABSENCES[trouble?.reason ?? ''] && (
          <button onClick={() => control.start(withQuery('/control/reload', { window: place.window }))}>
            Reload the page
          </button>
        )}
        {trouble?.data && place.view !== 'health' && <button onClick={openHealth}>See more</button>}
      </Problem>
    </>
  );
}
