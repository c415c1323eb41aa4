/** The global that a logpoint's condition reports to, with a `Hit` as JSON. */
export const HIT_FUNCTION = '__devHarnessLogpoint';
