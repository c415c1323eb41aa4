import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { snippet } from '../support/docs.js';
import { runExample } from '../support/example.js';
import { cli, runApp, scratchHome } from '../support/run.js';
import { inShell } from '../support/shell.js';
import { pictureOf } from '../support/ui.js';
import { windowsArguments } from '../support/windowsShell.js';

const FILLED_IN = { WORD: 'terminal', CHANNEL: 'terminal:create', NAME: 'New terminal', TEXT: 'Terminal 2' };

async function expectToWork(script, { port, home }) {
  const lines = script.split('\n').filter((line) => line.startsWith('curl '));
  expect(lines.length).toBeGreaterThan(5);
  for (const line of lines) {
    const command = line
      .replace(/\b(?:WORD|CHANNEL|NAME|TEXT)\b/, (word) => FILLED_IN[word])
      .replace('3010', port)
      .replace(/-o \S+/, '-o shot.png');
    const { stdout } = await inShell(command, { cwd: home });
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

describe('guide --write', () => {
  async function write(before, args = []) {
    const home = await scratchHome();
    const file = join(home, args[0] ?? 'AGENTS.md');
    if (before !== undefined) await writeFile(file, before);
    const again = async () => ({
      ...(await cli(['guide', '--write', ...args], { cwd: home })),
      bytes: await readFile(file),
    });
    return { ...(await again()), again };
  }

  it('makes the file, and adds nothing the second time', async () => {
    const { bytes, again } = await write(undefined, ['CLAUDE.md']);
    expect(String(bytes)).toBe((await cli(['guide'])).stdout);
    expect(await again()).toMatchObject({ status: 0, stdout: expect.stringContaining('already'), bytes });
  });

  it("keeps the file's own text, BOM and line ends", async () => {
    const own = '\uFEFF# Größe\r\nMine.';
    const { bytes, again } = await write(own);
    expect(String(bytes)).toBe(`${own}\r\n\r\n${(await cli(['guide'])).stdout.replaceAll('\n', '\r\n')}`);
    expect((await again()).bytes).toEqual(bytes);
  });

  it.each([
    ['is UTF-16', Buffer.from('\uFEFF# Mine\r\n', 'utf16le'), 'Save it as UTF-8'],
    ['has an edited guide', Buffer.from('## Check changes in the running app\nMy words.'), 'another version'],
  ])('leaves a file alone that %s', async (_name, before, cause) => {
    expect(await write(before)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause), bytes: before });
  });
});

it("the README's lines for cmd and PowerShell work", async () => {
  const app = await runApp();
  const lines = snippet('curl.exe --%').match(/^curl.*/gm);
  expect(lines).toHaveLength(2);
  for (const line of lines) {
    // PowerShell passes on what follows --% as it stands, as cmd does.
    const [, ...args] = windowsArguments(line.replace('--% ', '').replace('3010', app.port));
    expect(JSON.parse((await promisify(execFile)('curl', args)).stdout).data).toBe('text of notes.md');
  }
});
