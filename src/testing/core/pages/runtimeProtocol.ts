// What the main process and the runtime inside a page say to each other.

export const RUNTIME_KEY = 'electron-dev-harness.page';

export interface Probe {
  parsing: boolean;
  isErrorPage: boolean;
  hasBridge: boolean;
}
