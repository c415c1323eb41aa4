// How the main process asks the harness's preload for the listeners of `ipcRenderer`.

/** A DOM event, whose `detail` comes back as the `id` of a `ListenersMessage`. */
export const LISTENERS_EVENT = 'electron-dev-harness:listeners';

/** A script's name, if it has one, with a line and a column that count from 1. */
export type StackEntry = [script: string, line: number, column: number];

/** Where a listener was added. Without isolation the two are one world, and `preload` has all. */
export interface ListenerSite {
  preload: StackEntry[];
  page: StackEntry[];
}

export interface ListenersMessage {
  kind: 'listeners';
  id: string;
  /** Those of one channel that were added at one place. `site` is the JSON of a `ListenerSite`, or '' if not known. */
  groups: { channel: string; site: string; count: number }[];
}
