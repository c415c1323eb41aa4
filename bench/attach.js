// What the harness costs an app that it is attached to, beside the same app with none. To time the start of any app:
//   BENCH_APP=../my-app BENCH_COMMAND='npm run dev' npm run bench -- attach
import { inRoot } from '../scripts/lib/paths.js';
import { inTurns, reportRatio } from './figures.js';
import { startOwnCommand } from './ownCommand.js';
import { open, RUN } from './plainApp.js';

const START_UP_ROUNDS = 41;
const OWN_COMMAND_ROUNDS = 15;
const CALL_ROUNDS = 25;
const APPS_EACH = 5;

/** The least that any command written for Node adds. */
const LAUNCHER = [process.execPath, inRoot('bench/plainApp/launcher.cjs')];

/** Reports the two ratios of the second contender to the first, and returns each one's times. */
async function compareStarts(rounds, contenders) {
  const starts = await inTurns(rounds, contenders);
  const inProcess = starts.map((apps) => apps.map((app) => app.sinceProcessStart));
  const whole = starts.map((apps) => apps.map((app) => app.sinceCommand));
  reportRatio("From Electron's start to a loaded window, under run", inProcess[1], inProcess[0]);
  reportRatio("From the command's start, with run's own Node", whole[1], whole[0]);
  return { inProcess, whole };
}

export async function benchAttach(runtime) {
  const { BENCH_APP: cwd, BENCH_COMMAND: command, BENCH_ROUNDS = OWN_COMMAND_ROUNDS } = process.env;
  if (command) {
    const contenders = [[], RUN].map((before) => () => startOwnCommand(runtime, { before, command, cwd }));
    return compareStarts(Number(BENCH_ROUNDS), contenders);
  }

  const [none, underRun, oneLine] = [{}, { before: RUN }, { env: { BENCH_ONE_LINE: '1' } }];
  const startOnce = (contender) => async () => {
    const app = await open(runtime, contender);
    await app.close();
    return app;
  };
  const contenders = [none, underRun, oneLine, { before: LAUNCHER }].map(startOnce);
  const { inProcess, whole } = await compareStarts(START_UP_ROUNDS, contenders);
  reportRatio('  to a Node script that only starts Electron', whole[1], whole[3]);
  reportRatio("From Electron's start, with startTestingServer()", inProcess[2], inProcess[0]);

  // Two processes of one app differ by several percent, so each contender has several.
  const apps = [];
  for (let count = 0; count < APPS_EACH; count++) apps.push(await open(runtime, none), await open(runtime, underRun));
  for (const [name, script] of [
    ["The app's own round trip, under run", 'timeCalls(400, 1)'],
    ['The same with 2 KB of objects', 'timeCalls(100, 35)'],
    ['The same with 1 MB of objects', 'timeCalls(1, 17000)'],
    ['The same with 1 MB of text', 'timeCalls(10, 0, 1e6)'],
  ]) {
    const times = await inTurns(
      CALL_ROUNDS,
      apps.map((app) => () => app.evaluate(script)),
    );
    const timesOf = (contender) => times.filter((_, index) => index % 2 === contender).flat();
    reportRatio(name, timesOf(1), timesOf(0));
  }
  await Promise.all(apps.map((app) => app.close()));
}
