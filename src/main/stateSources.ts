import { registry } from './registry.js';

/**
 * Names a piece of the app's state. `read` may be async, and runs only when someone asks for it in development.
 * Returns a function that removes the source.
 *
 * @example
 * registerStateSource('store', () => store.getState());
 */
export function registerStateSource(name: string, read: () => unknown): () => void {
  if (typeof name !== 'string' || !name || typeof read !== 'function') {
    throw new TypeError("registerStateSource takes a name and a function: registerStateSource('store', () => state).");
  }
  registry.stateSources.set(name, read);
  return () => {
    if (registry.stateSources.get(name) === read) registry.stateSources.delete(name);
  };
}
