// The gateway of an app that has no `run`. In a thread of its own, it answers while main is blocked.
import { workerData, type MessagePort } from 'node:worker_threads';
import { Gateway } from '../../shared/gateway/gateway.js';
import { LinkedApp } from '../../shared/gateway/linkedApp.js';
import { threadLink } from '../../shared/gateway/links.js';
import { readMainStack } from '../../shared/gateway/mainStack.js';
import type { FromApp, ToApp } from '../../shared/gateway/protocol.js';

const { port, hasFlushed } = workerData as { port: MessagePort; hasFlushed: Int32Array };
const link = threadLink<ToApp, FromApp>(port);
const gateway = new Gateway();

link.listen(
  (message, body) => {
    if (message.kind !== 'hello') return gateway.app?.receive(message, body);
    const app = new LinkedApp(message.facts, link.send, readMainStack);
    gateway.adopt(app);
    // The process lingers, and a caller's next request is meant for the next one.
    app.once('gone', async () => {
      await gateway.close();
      Atomics.store(hasFlushed, 0, 1);
      Atomics.notify(hasFlushed, 0);
    });
  },
  () => {},
);
