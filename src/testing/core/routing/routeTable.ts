import type { z } from 'zod';
import type { Feature } from '../feature.js';
import type { Addition, Route } from './route.js';

export interface FeatureRoutes {
  feature: Feature;
  routes?: Route[];
  additions?: Addition[];
}

/** All routes, each with what other features add to it, and the features that they need set up. */
export function routeTable(parts: FeatureRoutes[]): { features: Feature[]; routes: Route[] } {
  const allAdditions = parts.flatMap(({ additions = [] }) => additions);
  const withAdditions = (route: Route): Route => {
    const additions = allAdditions.filter(({ appliesTo }) => appliesTo(route));
    return additions.reduce(extend, { ...route, additions });
  };
  return {
    features: parts.map(({ feature }) => feature),
    routes: parts.flatMap(({ routes = [] }) => routes.map(withAdditions)),
  };
}

const extend = (route: Route, { input = {}, output, beside }: Addition): Route => ({
  ...route,
  input: route.input.extend(input),
  output: output ? (route.output as z.ZodObject).extend(output) : route.output,
  beside: { ...route.beside, ...beside },
});
