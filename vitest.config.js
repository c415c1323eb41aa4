import { basename } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** The files that take longest. One that started late would keep the run going on a single core. */
const SLOW =
  'soak devServers restarts rightTarget control hangs unobserved actions dashboard dashboardUse dashboardHealth gestures alwaysAnswers client'.split(
    ' ',
  );

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => SLOW.includes(basename(moduleId, '.test.js'));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

const withElectron = {
  globalSetup: 'test/support/globalSetup.js',
  setupFiles: 'test/support/ownDisplay.js',
  hookTimeout: 300_000,
  expect: { poll: { timeout: 15_000, interval: 25 } },
};

export default defineConfig({
  test: {
    // Each worker runs an Electron, which is several processes, but waits about half the time. Three keep two cores busy.
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/*.test.js'],
          testTimeout: 30_000,
          setupFiles: 'test/support/newerBuiltIns.js',
        },
      },
      { test: { name: 'structure', include: ['test/structure/*.test.js'], testTimeout: 120_000 } },
      { test: { name: 'e2e', include: ['test/e2e/*.test.js'], testTimeout: 60_000, ...withElectron } },
      {
        test: {
          name: 'shipping',
          include: ['test/shipping/*.test.js'],
          testTimeout: 300_000,
          // After the others, whose short timeouts installing and packaging would starve. Each finds dist/ up to date.
          sequence: { groupOrder: 1 },
          ...withElectron,
        },
      },
    ],
  },
});
