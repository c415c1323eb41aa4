/** @param {string} message */
export const progress = (message) => console.error(`» ${message}`);

/** A problem with the machine. Its message says what to do, so it is shown without a stack. */
export class SetupError extends Error {
  /** @param {string} message */
  constructor(message) {
    super(message);
    this.stack = message;
  }
}
