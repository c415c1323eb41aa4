import { describe, expect, it } from 'vitest';
import { freePort } from '../support/launch.js';
import { LISTENING } from '../support/network.js';
import { plainMain, runApp } from '../support/run.js';

describe('an app that also calls startTestingServer', () => {
  const calls = (options, before = '') =>
    plainMain(`${before};
      const server = await require('electron-dev-harness/testing').startTestingServer(${JSON.stringify(options)});
      console.log('given', server?.port);
      await openWindow();`);

  it("gets one server, with its channels and metadata under the command's own", async () => {
    const port = await freePort();
    const metadata = { echo: { description: 'Own.', category: 'own' } };
    const app = await runApp({
      options: ['--port', String(port), '--metadata', 'channels.json'],
      files: {
        ...calls({ channels: { invoke: ['echo', 'absent'] }, metadata, port: 0 }),
        'channels.json': '\uFEFF{\r\n"echo": { "description": "From the file." }\r\n}',
      },
    });
    await app.printed(new RegExp(`given ${port}`));
    expect((await app.get('/ipc/channels/echo')).data).toMatchObject({
      description: 'From the file.',
      category: 'own',
    });
    expect((await app.get('/ipc/channels/absent')).data.hasHandler).toBe(false);
    expect([await app.inMain(LISTENING), app.output().match(/is at/g).length]).toEqual([[], 1]);
  });

  it.each([
    ['under run', false],
    ['without run', true],
  ])('may await it in an ES module, and still go on before ready, %s', async (_name, bare) => {
    const app = await runApp({
      bare,
      waitFor: 'nothing',
      files: {
        'package.json': { name: 'esm', main: 'main.mjs' },
        'main.mjs': `import { app } from 'electron';
          import { startTestingServer } from 'electron-dev-harness/testing';
          await startTestingServer();
          console.log('ready:', app.isReady());`,
      },
    });
    expect((await app.printed(/ready: (\w+)/))[1]).toBe('false');
  });

  it('has its token hold, though it comes after the server is up', async () => {
    const app = await runApp({
      files: calls({ token: 'late' }, `await new Promise((go) => (plain.go = go))`),
      waitFor: 'server',
    });
    await app.inMain('plain.go()');
    await app.printed(new RegExp(`given ${app.port}`));
    expect((await app.get('/health')).reason).toBe('bad-token');
  });

  it('goes on with the server if its options are wrong', async () => {
    const app = await runApp({ files: calls({ prot: 1 }) });
    await app.printed(/Options ignored: options: there is no "prot" \(nearest: port\)/);
    expect((await app.invoke('count')).data).toBe(1);
  });
});
