// Errors that nothing has caught: in the reply of the request that caused them, in /health, in the log and on screen.
import { withMeta } from '../../../shared/failure.js';
import { tryHook } from '../../core/degradation.js';
import { defineFeature, type Core } from '../../core/feature.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { formatConsole } from '../logs/formatConsole.js';
import { logsFeature } from '../logs/setup.js';
import { ERROR_BOX, ErrorDisplay } from './errorDisplay.js';
import { ErrorTally, masked, noteOfThrown, type ErrorNote } from './errorTally.js';
import { watchMainErrors } from './mainErrors.js';
import { StartupError } from './startupError.js';
import { revealPlace } from './syntaxErrors.js';

const MAX_NOTES = 10;

const errors = (): ErrorNote[] => [];

export const uncaughtFeature = defineFeature({ needs: [logsFeature], setup });

function setup({ requests, tap, pages, places, redactor, gateway, get }: Core): ErrorTally {
  const logs = get(logsFeature);
  const tally = new ErrorTally(redactor);
  const startupError = new StartupError(pages, places, redactor);
  const display = new ErrorDisplay(gateway);
  tryHook(ERROR_BOX, () => display.replaceErrorBox());

  requests.annotate((reply, scope) =>
    scope.data(errors).length > 0 ? withMeta(reply, { errors: scope.data(errors) }) : reply,
  );
  const addToReply = (scope: RequestScope | undefined, note: ErrorNote): void => {
    if (scope && scope.data(errors).length < MAX_NOTES) scope.data(errors).push(masked(note, redactor));
  };
  const noteInMain = (scope: RequestScope | undefined, note: ErrorNote): void => {
    tally.add(note);
    addToReply(scope, note);
  };

  logs.on('added', (entry) => {
    tally.addIfFromPage(entry);
    startupError.considerLogged(entry);
  });
  tap.on('fromPreload', (_window, message) => {
    if (message.kind === 'threw') addToReply(requests.byId(message.requestId), { ...message, source: 'renderer' });
  });
  tap.on('contained', (call) => noteInMain(call.scope, noteOfThrown(call.failure?.error, places)));
  watchMainErrors(requests, (error) => {
    const { thrown, scope, isRejection, isLoadError, wasMonitored, needsPrinting } = error;
    if (isLoadError) revealPlace(thrown);
    const text = places.inText(
      formatConsole([isRejection ? 'Uncaught (in promise)' : 'Uncaught', thrown], redactor).text,
    );
    if (!wasMonitored) logs.add({ level: 'error', source: 'main', msg: text, fields: { kind: 'uncaught' } });
    if (needsPrinting) display.print(redactor.text(text));
    const note = noteOfThrown(thrown, places);
    noteInMain(scope, note);
    if (!scope) startupError.consider(error, note);
  });
  return tally;
}
