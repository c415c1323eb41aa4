import { TempScript } from '../tempScript.js';
import SESSION_PRELOAD_SOURCE from './session.preload.js?bundle';

export { isTempScript as isOwnPreload } from '../tempScript.js';

/** The harness's preload on disk. */
export const preloadFile = (): TempScript => new TempScript('preload.cjs', SESSION_PRELOAD_SOURCE);
