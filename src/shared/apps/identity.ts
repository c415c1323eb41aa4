import { byCaller } from '../advice.js';
import { digestOf } from '../lazyCrypto.js';

export const APP_HEADER = 'X-Harness-App';
/** Tells one checkout of an app from another, without showing its path to a caller who is refused. */
export const APP_ID_HEADER = 'X-Harness-App-Id';
/** Tells a listed app from whatever has taken its port since. */
export const PID_HEADER = 'X-Harness-Pid';
/** Why the app cannot answer, while it cannot. */
export const STATE_HEADER = 'X-Harness-State';

export const appIdOf = (appPath: string): string => digestOf(appPath).slice(0, 12);

/** Percent-encodes what a header cannot hold, and `%` itself. */
export const headerSafe = (name: string): string => name.toWellFormed().replace(/[^ -$&-~]+/g, encodeURIComponent);

const BY_LS = "Find the app's port with: npx electron-dev-harness ls";
export const FIND_PORT = byCaller(BY_LS, BY_LS, "Find the app's port with the status tool.");
