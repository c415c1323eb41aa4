// Why the code that runs is not that of its source files, as far as the command's output tells.
import { app } from 'electron';
import { basename, resolve } from 'node:path';
import { advice, mention } from '../../../shared/advice.js';
import { errorIn, excerptOf, failedBuildIn, SEARCHED_LINES } from '../../../shared/commandOutput.js';
import { notReady, type Failure, type Obstacle } from '../../../shared/failure.js';
import type { Context } from '../../core/routing/route.js';
import { changedAt } from '../../core/sourceMaps/fileContent.js';
import { logsFeature } from '../logs/setup.js';

/** A save that came during the failed build begins another within this time. */
export const NEXT_BUILD_MS = 1500;

/** `lead` is followed by the error in the build's `report`. */
export const buildFailure = (lead: string, report: string[], output = report): Failure =>
  notReady(
    'stale-code',
    `${lead}: ${errorIn(report) ?? report[0]}`,
    'Fix that error, and wait again. data.output has more of it.',
    { data: { output } },
  );

export function staleCode({ get, run }: Context, stale: string[]): Obstacle {
  const changes = stale.map((path) => changedAt(resolve(app.getAppPath(), path)));
  const savedAt = Math.max(0, ...changes.filter(Number.isFinite));
  const entries = get(logsFeature)
    .page<{ msg: string; time: string }>({ source: 'command' }, { limit: SEARCHED_LINES })
    .entries.filter(({ time }) => Date.parse(time) >= Math.floor(savedAt));
  const lines = entries.map(({ msg }) => msg);
  const detail = `The app still runs code from before the last change to ${stale.join(', ')}.`;

  const build = failedBuildIn(lines);
  const report = build ? excerptOf(lines.slice(build.start, build.end)) : [];
  // The build of a page may have failed, while that of these files is still to come.
  if (build && stale.some((path) => report.some((line) => line.includes(basename(path))))) {
    const failure = buildFailure(`${detail} The command says`, report);
    const age = Date.now() - Date.parse(entries[build.start]?.time ?? '');
    return { failure, isFinal: build.end === undefined && age > NEXT_BUILD_MS };
  }

  const restart = run && advice` with ${mention('POST /control/restart')}`;
  const failure = notReady(
    'stale-code',
    detail,
    advice`If the build failed, fix it${run && ': data.output has what the command has printed since'}. If nothing rebuilds on a save, build and restart the app${restart}. For a preload, it is enough to build and reload each window with ${mention('POST /control/reload')}.`,
    { data: run && { output: excerptOf(lines) } },
  );
  return { failure, isFinal: false };
}
