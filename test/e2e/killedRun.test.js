import { describe, expect, inject, it } from 'vitest';
import { descendantsOf, stillAlive } from '../support/processes.js';
import { CLI, electronOn, plainMain, runApp } from '../support/run.js';

const TIDY = `app.on('before-quit', () => console.log('tidied up'))`;

/** A launcher such as npm, which knows nothing of `run`. `options` are those of its `spawn`, as source text. */
const behindLauncher = (options) => (folder) => {
  const [program, ...args] = electronOn(folder).map((arg) => JSON.stringify(arg));
  return [process.execPath, '-e', `require('node:child_process').spawn(${program}, [${args}], ${options})`];
};

async function expectToEndWith(app, end = () => app.child.kill('SIGKILL')) {
  const running = descendantsOf(app.child.pid);
  expect(running.length).toBeGreaterThan(1);
  end();
  await expect.poll(() => stillAlive(running)).toEqual([]);
}

describe('when run is killed outright', () => {
  it.each([
    ['that it started', electronOn],
    ['behind a launcher', behindLauncher(`{ stdio: 'inherit' }`)],
    ['under a second run', (folder) => [process.execPath, CLI, 'run', '--', ...electronOn(folder)]],
  ])('an app %s tidies up and ends', async (_name, command) => {
    const app = await runApp({ command, files: plainMain(`${TIDY}; await openWindow();`) });
    await expectToEndWith(app);
    await app.printed(/tidied up/);
  });

  it('an app that refuses to quit ends all the same', async () => {
    const files = plainMain(`app.on('before-quit', (event) => event.preventDefault()); await openWindow();`);
    await expectToEndWith(await runApp({ files }));
  });

  it('so does one that is blocked from its first line', async () => {
    const app = await runApp({ files: plainMain(`console.log('blocked'); for (;;);`), waitFor: 'nothing' });
    await app.printed(/blocked/);
    await expectToEndWith(app);
  });
});

it('an app that its launcher has detached outlives a run that ends in good order', async () => {
  const launcher = `{ stdio: 'inherit', detached: true }); process.stdin.once('data', () => process.exit()`;
  const app = await runApp({ command: behindLauncher(launcher) });
  const { pid } = await app.ready();
  try {
    await app.inMain(`require('electron').app.on('before-quit', () => plain.count++); 0`);
    app.child.stdin.write('\n');
    expect(await app.exited).toEqual([0, null]);
    // The thread that watches `run` has made up its mind once it has ended. The other has taken over the port.
    await expect.poll(() => app.inMain('process.report.getReport().workers.length')).toBe(1);
    await app.inMain(`console.log('still heard')`);
    await app.printed(/still heard/);
    expect((await app.invoke('count')).data).toBe(1);
  } finally {
    process.kill(pid, 'SIGKILL');
  }
});

it.runIf(process.platform === 'linux')(
  'with the choices for Windows, an app behind a shell quits when run is told to end',
  async () => {
    const app = await runApp({
      files: {
        ...plainMain(`${TIDY}; await openWindow();`),
        // Late enough that Node and the launcher go on as on Linux.
        'asWindows.cjs': `if (process.argv[2] === 'run') {
        const children = require('node:child_process'), { spawn } = children;
        children.spawn = (...args) => {
          const child = spawn(...args);
          Object.defineProperty(process, 'platform', { value: 'win32' });
          process.kill = (pid, signal) => signal === 0 || console.log('killed', pid);
          return child;
        };
      }`,
      },
      env: { NODE_OPTIONS: `${inject('electron').env.NODE_OPTIONS} --require ./asWindows.cjs` },
      command: behindLauncher(`{ stdio: 'inherit' }`),
    });
    await expectToEndWith(app, () => app.child.kill('SIGHUP'));
    await app.printed(/tidied up/);
  },
);
