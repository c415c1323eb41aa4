// Which of the running apps a caller means.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { advice, byCaller, type Advice } from '../shared/advice.js';
import { conflict, notReady, type Failure } from '../shared/failure.js';
import type { RunningApp } from './runningApps.js';

const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

/** Those in the nearest project, or in a folder that holds it, within one checkout. */
export function appsOfFolder(apps: RunningApp[], folder: string): RunningApp[] {
  let isNearestProject = true;
  for (let step = real(folder); ; step = dirname(step)) {
    const isCheckout = existsSync(join(step, '.git'));
    const isProject = isCheckout || existsSync(join(step, 'package.json'));
    const here = apps.filter(({ appPath }) => real(appPath) === step);
    const below =
      isProject && isNearestProject ? apps.filter(({ appPath }) => real(appPath).startsWith(step + sep)) : [];
    if (here.length > 0 || below.length > 0) return here.length > 0 ? here : below;
    if (isCheckout || step === dirname(step)) return [];
    isNearestProject &&= !isProject;
  }
}

export const inWords = (apps: RunningApp[]): string =>
  apps.map(({ name, port, appPath }) => `${name} on port ${port} (${appPath})`).join(', ');

const switchTo = ({ port }: RunningApp): Advice =>
  byCaller('', `connect({ port: ${port} })`, `the status tool {"port":${port}}`);

export function ambiguous(apps: RunningApp[], folder: string): Failure {
  return conflict(
    'ambiguous-app',
    `From ${folder} it is not clear which app is meant: ${inWords(apps)}.`,
    advice`Name one with ${switchTo(apps[0] as RunningApp)}, or start in that app's folder.`,
    { data: { apps } },
  );
}

export function notRunning(which: string, others: RunningApp[] = []): Failure {
  return notReady(
    'not-running',
    `${which} with the harness.${others.length > 0 ? ` Running now: ${inWords(others)}.` : ''}`,
    advice`Start the app in its folder, with its own command after the --: npx electron-dev-harness run -- npm run dev${others[0] && advice`\nOr go to another with ${switchTo(others[0])}.`}`,
  );
}
