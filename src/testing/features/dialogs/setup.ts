import { advice, mention } from '../../../shared/advice.js';
import { withMeta, type Reply } from '../../../shared/failure.js';
import { tryHook } from '../../core/degradation.js';
import { defineFeature } from '../../core/feature.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { logsFeature } from '../logs/setup.js';
import { NATIVE_DIALOGS, PAGE_DIALOGS } from './dialogMethods.js';
import { dialogNotes, Dialogs } from './dialogs.js';
import { followDownloads } from './downloads.js';
import { LifecycleEvents } from './lifecycleEvents.js';
import { Navigations } from './navigations.js';
import { heldUp } from './openDialogs.js';

export const dialogsFeature = defineFeature({
  needs: [logsFeature],
  setup(core) {
    const { pages, requests, tap } = core;
    const navigations = new Navigations();
    const events = new LifecycleEvents(requests, tap.attribution, navigations);
    const dialogs = new Dialogs(core, events);
    const followDownloadsOf = followDownloads(requests, navigations, dialogs);
    tryHook(NATIVE_DIALOGS, () => dialogs.start());
    pages.on('added', (page) =>
      tryHook(PAGE_DIALOGS, () => {
        followDownloadsOf(page.contents);
        dialogs.watch(page);
      }),
    );
    tap.on('fromPreload', (_window, message) => {
      if (message.kind === 'leaving')
        navigations.expect(requests.byId(message.requestId), String(message.url), message.isDownload);
    });
    requests.use((_request, scope, next) => {
      // A `confirm()` in the bridge can be traced only if the page names the request at once.
      scope.isFollowed ||= dialogs.expectsFromPage;
      return next();
    });
    requests.annotate(withDialogs);
    pages.explainers.push(({ id, isBehindDialog }, failure) =>
      isBehindDialog
        ? failure.with(heldUp(`Window ${id} is waiting for a person to answer an alert() or confirm().`))
        : undefined,
    );
    return dialogs;
  },
});

function withDialogs(given: Reply, scope: RequestScope): Reply {
  const dialogs = scope.data(dialogNotes);
  if (dialogs.length === 0) return given;
  const reply = withMeta(given, { dialogs });
  const has = (outcome: string): boolean => dialogs.some((note) => note.outcome === outcome);
  if (reply.ok) return reply;
  if (reply.reason === 'timeout' && has('open'))
    return { ...reply, ...heldUp(advice`${reply.detail} The dialog in meta.dialogs has opened.`) };
  // A throw of the harness's own making is no reason to fix the handler.
  const recovery = advice`Queue an answer for the dialog in meta.dialogs with ${mention('POST /dev/dialogs')}, then call again.`;
  return has('threw') && 'error' in (reply.meta ?? {}) ? { ...reply, recovery } : reply;
}
