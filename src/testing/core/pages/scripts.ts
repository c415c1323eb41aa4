import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import { BUILT_IN_NAMES, BUILT_INS_KEY } from '../preload/builtIns.js';
import PAGE_RUNTIME_SOURCE from './runtime.page.js?bundle';
import { RUNTIME_KEY } from './runtimeProtocol.js';

/** An expression for what the harness keeps under this key. */
export const globalAt = (key: string): string => `globalThis[Symbol.for(${JSON.stringify(key)})]`;

/** An expression for the runtime in a page. It is undefined in a document that has not been probed yet. */
export const RUNTIME = globalAt(RUNTIME_KEY);

/** A statement that runs `source` unless `installed` is there, with the built-ins that the page began with. */
export const withBuiltIns = (installed: string, source: string): string =>
  `if (!${installed}) {const {${BUILT_IN_NAMES.join()}} = ${globalAt(BUILT_INS_KEY)} ?? globalThis;${source}}${OWN_SCRIPT_COMMENT}`;

/** A statement that puts the runtime into a page. */
export const installScript = (): string => withBuiltIns(RUNTIME, PAGE_RUNTIME_SOURCE);

/** The one place where outside text enters a script: as a string literal, never as code. */
export function runtimeScript(method: string, argument: string): string {
  return `${RUNTIME}?.${method}(${JSON.stringify(argument)})`;
}
