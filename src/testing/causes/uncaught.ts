// Errors that a request's own work has thrown and nothing has caught.
import { wrapEmit } from '../listeners.js';
import type { Source } from '../logs/logBuffer.js';
import type { Uncaught } from '../preload/preloadProtocol.js';
import type { Redactor } from '../secrets/redactor.js';
import type { Recorder } from '../traffic/recorder.js';
import { briefly, placeOf } from '../values/briefly.js';
import { clip } from '../values/json.js';
import type { Cause } from './cause.js';
import type { Causes } from './causes.js';

export interface UncaughtNote extends Uncaught {
  source: Source;
}

const MAX_NOTES = 10;
const MAX_TEXT_LENGTH = 500;

export function noteUncaught(causes: Causes, recorder: Recorder, redactor: Redactor): void {
  const shown = (text: unknown): string | undefined =>
    typeof text === 'string' ? redactor.text(clip(text, MAX_TEXT_LENGTH)) : undefined;
  const note = (cause: Cause | undefined, source: Source, { message, at }: Uncaught): void => {
    if (cause && cause.errors.length < MAX_NOTES)
      cause.errors.push({ message: shown(message) ?? '', source, at: shown(at) });
  };
  const noteInMain = (cause: Cause | undefined, thrown: unknown): void =>
    cause && note(cause, 'main', { message: briefly(thrown), at: placeOf(thrown) });

  recorder.on('fromPreload', (_window, message) => {
    if (message.kind === 'threw') note(causes.withMark(message.mark), 'renderer', message);
  });
  recorder.on('contained', (call) => noteInMain(call.cause, call.failure?.error));
  // Not by listeners, which would count as handling these.
  wrapEmit(process, (name, [thrown], emit) => {
    if (name !== 'uncaughtException' && name !== 'unhandledRejection') return emit();
    const context = causes.throwerOf(thrown);
    if (context?.tie !== 'suspected') noteInMain(context?.cause, thrown);
    // Electron's listener opens its error box from here.
    return causes.run(context?.cause, emit, context?.tie);
  });
}
