import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { electronOn, runApp } from '../support/run.js';
import { inShell } from '../support/shell.js';

/** `…` stands for other items of a list, or for the start of a text. */
function expectationOf(comment) {
  return JSON.parse(comment.replace(/^#/gm, '').replace(/(?<=[[,])…/g, 'null'), (_key, value) => {
    if (Array.isArray(value) && value.includes(null))
      return expect.arrayContaining(value.filter(Boolean).map((item) => expect.objectContaining(item)));
    return typeof value === 'string' && value.startsWith('…') ? expect.stringMatching(`${value.slice(1)}$`) : value;
  });
}

it('each command of the walk-through answers as the comment below it says', async () => {
  const page = await readFile(inRoot('docs/walkthrough.md'), 'utf8');
  const app = await runApp({ folder: root, command: () => electronOn(/run -- electron (\S+)/.exec(page)[1]) });
  const steps = [...page.matchAll(/^(curl .*)\n((?:# .*\n)+)/gm)];
  expect(steps).toHaveLength(page.match(/^curl /gm).length);
  expect(steps.length).toBeLessThanOrEqual(5);
  for (const [, command, shown] of steps) {
    const { stdout } = await inShell(command.replace('3010', app.port));
    expect(JSON.parse(stdout), command).toMatchObject(expectationOf(shown));
  }
});
