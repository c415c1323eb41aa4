export const INSPECTOR_KEY = 'electron-dev-harness.inspector';

/** An argument or a result of the inspector. Elements go by their ids. */
export interface Packed {
  value?: unknown;
  element?: number;
  elements?: number[];
}
