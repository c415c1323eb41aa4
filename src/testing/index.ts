export type { RedactOptions } from '../shared/settings.js';
export type { TestingServer } from './host.js';
export { startTestingServer, type TestingServerOptions } from './testingServer.js';
