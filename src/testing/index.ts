export type { TestingServer } from './host.js';
export type { RedactOptions } from './core/secrets/redactor.js';
export { startTestingServer, type TestingServerOptions } from './testingServer.js';
