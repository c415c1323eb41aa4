export type { RedactOptions } from './secrets/redactor.js';
export { startTestingServer, type TestingServer, type TestingServerOptions } from './testingServer.js';
