import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { parseArgs } from 'node:util';
import { electronEnv, prepareElectron } from './electron.js';
import { buildExample } from './lib/buildExample.js';
import { buildPackage } from './lib/buildPackage.js';
import { inRoot } from './lib/paths.js';
import { exitOnSetupError, progress } from './lib/progress.js';

const QUIT_PATIENCE_MS = 3000;

const { port } = parseArgs({ options: { port: { type: 'string' } } }).values;

/** @type {import('node:child_process').ChildProcess | undefined} */
let app;
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => {
    process.exitCode = 128 + constants.signals[signal];
    if (!app) process.exit();
    app.kill('SIGTERM');
    setTimeout(() => app?.kill('SIGKILL'), QUIT_PATIENCE_MS).unref();
  });
}

progress('Building the package and the example…');
await buildPackage();
await buildExample({ release: false });
const runtime = await prepareElectron().catch(exitOnSetupError);

progress('Opening the example. Ctrl-C ends it.');
app = spawn(runtime.executable, [inRoot('example'), ...runtime.flags], {
  stdio: ['ignore', 'inherit', 'inherit'],
  env: { ...electronEnv(runtime), ...(port && { DEV_HARNESS_PORT: port }) },
});
const [status] = await once(app, 'exit');
await runtime.stop();
process.exitCode ??= status ?? 1;
