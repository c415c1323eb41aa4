import { inRoot } from '../../scripts/lib/paths.js';
import { runApp } from './run.js';

/** The example app on its own, in a home that the test can share with the command or a probe. */
export const runExample = (options = {}, onCleanUp) =>
  runApp({ folder: inRoot('example'), bare: true, ...options }, onCleanUp);
