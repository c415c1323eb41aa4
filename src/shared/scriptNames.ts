// What stands in a stack for a script that has no file. Code in pages uses these too.

/** V8's word for a script with no name. */
export const ANONYMOUS = '<anonymous>';

/** The name that the harness gives to the scripts that it runs in a page. */
export const OWN_SCRIPT = 'electron-dev-harness:script';

/** In place of `ANONYMOUS`, where the script is known to have run in the preload's world. */
export const SANDBOXED_PRELOAD = '<preload>';

/** A script with this after it has the harness's name. */
export const OWN_SCRIPT_COMMENT = `\n//# sourceURL=${OWN_SCRIPT}\n`;
