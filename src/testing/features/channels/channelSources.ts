import { app } from 'electron';
import { isAbsolute } from 'node:path';
import { pathOf, type Place } from '../../../shared/sourceMapFiles.js';
import { isDependency } from '../../../shared/stacks.js';
import type { CallSite, Frame } from '../../core/sourceMaps/callSite.js';
import type { SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import type { ChannelEntry } from './outputs.js';

export type ChannelSource = Pick<ChannelEntry, 'source' | 'calledFrom'>;

/** Each site as `path:line`. A dependency that registers on the app's behalf gives way to the app's own line. */
export function sourcesOf(sourcePlaces: SourcePlaces, sites: (CallSite | undefined)[]): ChannelSource[] {
  const appPath = app.getAppPath();
  const placeOf = ({ script, line, column }: Frame): Place => ({
    line,
    ...sourcePlaces.locate({ path: pathOf(script, appPath), line, column }),
  });
  const verdicts = new Map<string, boolean>();
  // What is on no disk is a bundler's own code.
  const isOwn = ({ path }: Place): boolean => {
    if (!verdicts.has(path)) verdicts.set(path, isAbsolute(path) && !isDependency(path, appPath));
    return verdicts.get(path) as boolean;
  };

  const lines = sites.map((site = []) => {
    const places = site.map(placeOf);
    const own = places.filter(isOwn);
    return (own.length > 0 ? own : places).map(({ path, line }) => `${path}:${line}`);
  });
  const sharing = Map.groupBy(lines, ([source]) => source);
  // The first step outward at which the channels of one line part ways.
  const partingOf = new Map(
    Array.from(sharing, ([source, group]) => [
      source,
      (group[0] ?? []).findIndex((line, step) => group.some((other) => other[step] !== line)),
    ]),
  );
  return lines.map((own) => ({ source: own[0] ?? null, calledFrom: own[partingOf.get(own[0]) as number] }));
}
