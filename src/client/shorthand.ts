import type { RouteSpec } from '../testing/core/routing/routeSpec.js';

/** The field that a method also takes as a bare string, as in `app.execute('document.title')`. */
export function shorthandOf({ parameter, options }: RouteSpec): string | undefined {
  return parameter ?? options.find(({ name, required }) => name === 'js' && required)?.name;
}
