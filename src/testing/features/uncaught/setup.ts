// Errors that a request's own work has thrown and nothing has caught.
import { withMeta } from '../../../shared/failure.js';
import type { ProcessName } from '../../../shared/processes.js';
import { briefly, placeOf } from '../../../shared/values/briefly.js';
import { clip } from '../../../shared/values/json.js';
import { defineFeature, type Core } from '../../core/feature.js';
import { wrapEmit } from '../../core/listeners.js';
import type { Uncaught } from '../../core/preload/preloadProtocol.js';
import type { RequestScope } from '../../core/requests/requestScope.js';

interface UncaughtNote extends Uncaught {
  source: ProcessName;
}

const MAX_NOTES = 10;
const MAX_TEXT_LENGTH = 500;

const errors = (): UncaughtNote[] => [];

export const uncaughtFeature = defineFeature({ setup });

function setup({ requests, tap, redactor }: Core): void {
  requests.annotate((reply, scope) =>
    scope.data(errors).length > 0 ? withMeta(reply, { errors: scope.data(errors) }) : reply,
  );

  const shown = (text: unknown): string | undefined =>
    typeof text === 'string' ? redactor.text(clip(text, MAX_TEXT_LENGTH)) : undefined;
  const note = (scope: RequestScope | undefined, source: ProcessName, { message, at }: Uncaught): void => {
    if (scope && scope.data(errors).length < MAX_NOTES)
      scope.data(errors).push({ message: shown(message) ?? '', source, at: shown(at) });
  };
  const noteInMain = (scope: RequestScope | undefined, thrown: unknown): void =>
    scope && note(scope, 'main', { message: briefly(thrown), at: placeOf(thrown) });

  tap.on('fromPreload', (_window, message) => {
    if (message.kind === 'threw') note(requests.byId(message.requestId), 'renderer', message);
  });
  tap.on('contained', (call) => noteInMain(call.scope, call.failure?.error));
  // Not by listeners, which would count as handling these.
  wrapEmit(process, (name, [thrown], emit) => {
    if (name !== 'uncaughtException' && name !== 'unhandledRejection') return emit();
    const context = requests.throwerOf(thrown);
    if (context?.tie !== 'suspected') noteInMain(context?.scope, thrown);
    // Electron's listener opens its error box from here.
    return requests.within(context?.scope, emit, context?.tie);
  });
}
