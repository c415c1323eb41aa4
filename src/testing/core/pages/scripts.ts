import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import { BUILT_IN_NAMES, BUILT_INS_KEY } from '../preload/builtIns.js';
import PAGE_RUNTIME_SOURCE from './runtime.page.js?bundle';
import { RUNTIME_KEY } from './runtimeProtocol.js';

/** An expression for the runtime in a page. It is undefined in a document that has not been probed yet. */
export const RUNTIME = `globalThis[Symbol.for(${JSON.stringify(RUNTIME_KEY)})]`;

/** A statement that puts the runtime into a page. */
export const installScript = (): string =>
  `if (!${RUNTIME}) {const {${BUILT_IN_NAMES.join()}} = globalThis[Symbol.for(${JSON.stringify(BUILT_INS_KEY)})] ?? globalThis;${PAGE_RUNTIME_SOURCE}}${OWN_SCRIPT_COMMENT}`;

/** The one place where outside text enters a script: as a string literal, never as code. */
export function runtimeScript(method: string, argument: string): string {
  return `${RUNTIME}?.${method}(${JSON.stringify(argument)})`;
}
