export { connect } from './connect.js';
export { HarnessError } from './harnessError.js';
export type { App, ConnectOptions, Reply, StateChange } from './types.js';
