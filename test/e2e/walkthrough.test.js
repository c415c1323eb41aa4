import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { electronOn, runApp } from '../support/run.js';
import { inShell } from '../support/shell.js';

it('each command of the walk-through answers as the comment below it says', async () => {
  const page = await readFile(inRoot('docs/walkthrough.md'), 'utf8');
  const app = await runApp({ folder: root, command: () => electronOn(/run -- electron (\S+)/.exec(page)[1]) });
  const steps = [...page.matchAll(/^(curl .*)\n# (.*)/gm)];
  expect(steps).toHaveLength(page.match(/^curl /gm).length);
  for (const [, command, shown] of steps) {
    const { stdout } = await inShell(command.replace('3010', app.port));
    expect(JSON.parse(stdout), command).toMatchObject(JSON.parse(shown));
  }
});
