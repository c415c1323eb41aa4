import { subscribe } from 'node:diagnostics_channel';
import { orUndefined } from '../../../shared/orUndefined.js';
import { LOAD_ERROR_LINE, uncaughtErrorOpensDialog } from '../../core/electronInternals.js';
import { wrapEmit } from '../../core/listeners.js';
import type { Requests } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';

export interface MainError {
  thrown: unknown;
  /** The request whose work it came from. */
  scope?: RequestScope;
  isRejection: boolean;
  /** The main file has thrown or could not be loaded, so the rest of it will never run. */
  isLoadError: boolean;
  /** It went through `uncaughtExceptionMonitor`, where the log hears it. A rejection and a load error do not. */
  wasMonitored: boolean;
  /** Neither Electron nor Node prints it, and the app has no listener for it. */
  needsPrinting: boolean;
}

/** Calls `hear` before the app's own listeners. It adds none itself, since that would count as handling the error. */
export function watchMainErrors(requests: Requests, hear: (error: MainError) => void): void {
  const next = { isLoadError: false, wasMonitored: false };
  subscribe('console.error', (args) => (next.isLoadError ||= (args as unknown[])[0] === LOAD_ERROR_LINE));

  wrapEmit(process, (name, [thrown], emit) => {
    if (name === 'uncaughtExceptionMonitor') next.wasMonitored = true;
    if (name !== 'uncaughtException' && name !== 'unhandledRejection') return emit();
    const isRejection = name === 'unhandledRejection';
    const isLoadError = !isRejection && next.isLoadError;
    const { wasMonitored } = next;
    if (!isRejection) next.isLoadError = next.wasMonitored = false;
    const needsPrinting = !isRejection && !isLoadError && uncaughtErrorOpensDialog();
    const context = requests.throwerOf(thrown);
    const scope = context?.tie === 'suspected' ? undefined : context?.scope;
    // Anything can be thrown, and a throw from here would end the process.
    orUndefined(() => hear({ thrown, scope, isRejection, isLoadError, wasMonitored, needsPrinting }));
    // Electron's listener opens its error box from here.
    return requests.within(context?.scope, emit, context?.tie);
  });
}
