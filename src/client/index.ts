export { connect } from './connect.js';
export { HarnessError } from './harnessError.js';
export type { App, ConnectOptions, Profile, Ran, Reply, StateChange } from './types.js';
