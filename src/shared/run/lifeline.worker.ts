// In a thread of its own, since the main one may be blocked, or come to be by a question about unsaved work.
import { existsSync, writeSync } from 'node:fs';
import { connect } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { socketLink } from '../gateway/links.js';
import { readMainStack } from '../gateway/mainStack.js';
import type { FromProbe, Greeting, ToProbe } from '../gateway/protocol.js';
import { orUndefined } from '../orUndefined.js';
import { END_ORDER, type RunOrders } from './runProtocol.js';

/** For the app's own clean-up. */
const GRACE_MS = 3000;

const { socket, startedFile, gateway, isApp } = workerData as RunOrders & { isApp: boolean };

let heard = '';
const lifeline = connect(socket).on('error', () => {});
lifeline.write(`${process.pid}\n`);
lifeline
  .on('data', (text) => (heard += String(text)))
  .on('close', () => {
    // A `run` that ends in good order removes its files before it hangs up.
    if (heard !== END_ORDER && !existsSync(startedFile)) return;
    parentPort?.postMessage(null);
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS);
    orUndefined(() => writeSync(2, '[dev-harness] run was ended, so what it started ends too.\n'));
  });

if (isApp) {
  const link = socketLink<Greeting | FromProbe, ToProbe>(connect(gateway));
  link.listen(
    async () => link.send({ kind: 'stack', stack: await readMainStack() }),
    () => {},
  );
  link.send({ kind: 'probe', pid: process.pid });
}
