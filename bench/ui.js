// The same page through curl, agent-browser and Playwright. A shell command is timed whole, less its program's own start.
import { ok, strictEqual } from 'node:assert';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { chromium } from 'playwright';
import { inTurns, median, reportRatio, timed } from './figures.js';
import { withAgentBrowser, withCurl, withDebuggingPort } from './shellClients.js';

const ELEMENTS_A_ROW = 5;
const PAGES = [
  { elements: 300, rounds: 21 },
  { elements: 5000, rounds: 7 },
];
const FRAME_MS = 1000 / 60;

/** An agent thinks between its commands, and comes back at any moment of a frame. */
const afterPause = (measure) => async () => {
  await delay(150 + Math.random() * FRAME_MS);
  return measure();
};

async function compareOn(runtime, { elements, rounds }, folder) {
  const rows = elements / ELEMENTS_A_ROW;
  const apps = [
    await withCurl(runtime, rows),
    await withAgentBrowser(runtime, rows),
    await withDebuggingPort(runtime, rows),
  ];
  const [{ run: curl }, { run: agentBrowser }, { port }] = apps;
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const [page] = browser.contexts()[0].pages();
  const starts = (
    await inTurns(
      21,
      apps.slice(0, 2).map(({ start }) => afterPause(timed(start))),
    )
  ).map(median);
  console.log(
    `${elements} elements. curl starts in ${starts[0].toFixed(1)} ms, and agent-browser in ${starts[1].toFixed(1)} ms.`,
  );

  const compare = async (name, ways, commands = 1) => {
    const all = await inTurns(
      rounds,
      ways.map((way) => afterPause(timed(way))),
    );
    const [ours, theirs, playwright] = all.map((times, tool) => times.map((ms) => ms - commands * (starts[tool] ?? 0)));
    reportRatio(`${name}, to agent-browser`, ours, theirs);
    reportRatio('  to Playwright', ours, playwright);
  };
  const isWhole = async (snapshot) => ok((await snapshot).includes(`Note ${rows - 1}`));
  await compare('A snapshot', [
    () => isWhole(curl('/ui/snapshot?maxBytes=60000000')),
    () => isWhole(agentBrowser('snapshot')),
    () => isWhole(page.locator('body').ariaSnapshot()),
  ]);

  const pictures = ['curl', 'agent-browser', 'playwright'].map((name) => join(folder, `${name}.png`));
  const screenshots = [
    () => curl('/ui/screenshot', undefined, '-o', pictures[0]),
    () => agentBrowser('screenshot', pictures[1]),
    () => page.screenshot({ path: pictures[2] }),
  ];
  await compare('A screenshot', screenshots);

  const refIn = (snapshot) => /"Star\\?" \[ref=(e\d+)/.exec(snapshot)[1];
  const refs = [refIn(await curl('/ui/snapshot')), `@${refIn(await agentBrowser('snapshot'))}`];
  const clicks = [
    () => curl('/ui/click', { ref: refs[0] }),
    () => agentBrowser('click', refs[1]),
    () => page.click('#star'),
  ];
  await compare('A click', clicks);
  await compare('A click by role and name', [
    () => curl('/ui/click', { role: 'button', name: 'Star' }),
    () => agentBrowser('find', 'role', 'button', 'click', '--name', 'Star'),
    () => page.getByRole('button', { name: 'Star' }).click(),
  ]);
  await compare(
    'A click, and a screenshot at once',
    clicks.map((click, tool) => () => click().then(screenshots[tool])),
    2,
  );

  await Promise.all(apps.map(({ evaluate }) => evaluate('document.querySelector("#title").focus() ?? 0')));
  await compare('A key', [
    () => curl('/ui/press', { key: 'a' }),
    () => agentBrowser('press', 'a'),
    () => page.keyboard.press('a'),
  ]);

  // Each has done all that it was timed for.
  const turns = (await apps[0].evaluate('document.querySelector("#title").value')).length;
  ok(turns > rounds);
  for (const [tool, { evaluate }] of apps.entries()) {
    strictEqual(
      await evaluate('document.querySelector("#title").value + stars.textContent'),
      `${'a'.repeat(turns)}${3 * turns}`,
    );
    strictEqual((await readFile(pictures[tool])).readUInt32BE(16), 1000);
  }
  await browser.close();
  for (const app of apps) await app.close();
}

export async function benchUi(runtime) {
  const folder = await mkdtemp(join(tmpdir(), 'bench-'));
  for (const page of PAGES) await compareOn(runtime, page, folder);
  await rm(folder, { recursive: true });
}
