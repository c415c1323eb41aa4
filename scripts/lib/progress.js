/** @param {string} message */
export const progress = (message) => console.error(`» ${message}`);

/** A problem with the machine. Its message says what to do. */
export class SetupError extends Error {}

/**
 * Ends a script with the advice alone, and no stack.
 * @param {unknown} error
 * @returns {never}
 */
export function exitOnSetupError(error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exit(1);
}
