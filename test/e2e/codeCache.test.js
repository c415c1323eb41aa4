import { readdir, readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runApp, scratchHome } from '../support/run.js';

it("keeps the harness's compiled code for the next start, and replaces what is damaged or old", async () => {
  const home = await scratchHome();
  const folder = join(home, '.cache/electron-dev-harness/code');
  const startAndQuit = async () => {
    const app = await runApp({ home });
    expect((await app.invoke('echo', 1)).data).toEqual([1]);
    await app.post('/control/quit');
    await app.exited;
    const names = await readdir(folder);
    return Object.fromEntries(
      await Promise.all(names.map(async (name) => [name, (await stat(join(folder, name))).ino])),
    );
  };

  const first = await startAndQuit();
  expect((await stat(folder)).mode & 0o777).toBe(0o700);
  const [damaged, ...others] = Object.keys(first);
  for (const part of ['commands', 'attach', 'chunk'])
    expect([damaged, ...others]).toContainEqual(expect.stringContaining(`-${part}-`));
  await writeFile(join(folder, damaged), 'not code');
  await writeFile(join(folder, 'old'), '');
  await utimes(join(folder, 'old'), 0, 0);

  const second = await startAndQuit();
  expect(second).toEqual({ ...first, [damaged]: expect.any(Number) });
  expect(await readFile(join(folder, damaged), 'latin1')).not.toBe('not code');
});
