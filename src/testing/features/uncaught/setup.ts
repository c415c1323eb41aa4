// Errors that a request's own work has thrown and nothing has caught.
import { wrapEmit } from '../../core/listeners.js';
import type { Source } from '../logs/logBuffer.js';
import type { Uncaught } from '../../core/preload/preloadProtocol.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import { briefly, placeOf } from '../../../shared/values/briefly.js';
import { clip } from '../../../shared/values/json.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Requests } from '../../core/requests/requests.js';

export interface UncaughtNote extends Uncaught {
  source: Source;
}

const MAX_NOTES = 10;
const MAX_TEXT_LENGTH = 500;

export function noteUncaught(requests: Requests, tap: IpcTap, redactor: Redactor): void {
  const shown = (text: unknown): string | undefined =>
    typeof text === 'string' ? redactor.text(clip(text, MAX_TEXT_LENGTH)) : undefined;
  const note = (scope: RequestScope | undefined, source: Source, { message, at }: Uncaught): void => {
    if (scope && scope.errors.length < MAX_NOTES)
      scope.errors.push({ message: shown(message) ?? '', source, at: shown(at) });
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
    return requests.run(context?.scope, emit, context?.tie);
  });
}
