import { exec } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { snippet } from '../support/docs.js';
import { runExample } from '../support/example.js';
import { cli } from '../support/run.js';
import { pictureOf } from '../support/ui.js';

const FILLED_IN = { WORD: 'terminal', CHANNEL: 'terminal:create', NAME: 'New terminal', TEXT: 'Terminal 3' };

async function expectToWork(script, { port, home }) {
  const lines = script.split('\n').filter((line) => line.startsWith('curl '));
  expect(lines.length).toBeGreaterThan(5);
  for (const line of lines) {
    const command = line
      .replace(/\b(?:WORD|CHANNEL|NAME|TEXT)\b/, (word) => FILLED_IN[word])
      .replace('3010', port)
      .replace(/-o \S+/, '-o shot.png');
    const { stdout } = await promisify(exec)(command, { cwd: home });
    if (stdout) expect(JSON.parse(stdout), command).toMatchObject({ ok: true });
  }
  expect(pictureOf(await readFile(join(home, 'shot.png'))).width).toBe(1000);
}

it('the guide is under 2 KB, and its curl lines work', async () => {
  const { stdout, status } = await cli(['guide']);
  expect([status, Buffer.byteLength(stdout) < 2000]).toEqual([0, true]);
  await expectToWork(stdout, await runExample());
});

it('the curl lines that open docs/ui.md work', async () => {
  await expectToWork(snippet('terminal.png'), await runExample());
});
