// One task of ten steps, with each tool's cheapest commands. A step ends when the tool has shown the step's result.
import { ok } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { inRoot } from '../scripts/lib/paths.js';
import { withAgentBrowser, withCurl } from './shellClients.js';

const ROWS = 8;
const STATUS = ['find', 'role', 'status', 'text'];
const act = (verb, body) => [`/ui/${verb}?brief&effects`, body];

/** `ref` gives the ref of the newest line that the tool has shown with these words. */
const STEPS = [
  { shows: 'Lemons', curl: () => [['/ui/snapshot?brief']], agentBrowser: () => [['snapshot', '--delta']] },
  {
    shows: '',
    curl: (ref) => [['/ui/fill?brief', { ref: ref('Title'), text: 'Jam' }]],
    agentBrowser: (ref) => [['fill', ref('Title'), 'Jam']],
  },
  {
    shows: 'Jam',
    curl: (ref) => [act('click', { ref: ref('Add') })],
    agentBrowser: (ref) => [
      ['click', ref('Add')],
      ['snapshot', '--delta'],
    ],
  },
  {
    shows: '1 done',
    curl: (ref) => [act('click', { ref: ref('Eggs') })],
    agentBrowser: (ref) => [['check', ref('Eggs')], STATUS],
  },
  {
    shows: 'Moved after Bread',
    curl: (ref) => [act('drag', { from: ref('Milk'), to: ref('Bread') })],
    agentBrowser: () => [['drag', 'li:nth-child(1)', 'li:nth-child(3)'], STATUS],
  },
  {
    shows: 'Dark',
    curl: (ref) => [act('click', { ref: ref('Settings') })],
    agentBrowser: (ref) => [
      ['click', ref('Settings')],
      ['snapshot', '-i'],
    ],
  },
  {
    shows: '',
    curl: (ref) => [['/ui/select?brief', { ref: ref('Theme'), value: 'Dark' }]],
    agentBrowser: (ref) => [['select', ref('Theme'), 'Dark']],
  },
  {
    shows: 'Theme: Dark',
    curl: (ref) => [act('click', { ref: ref('Save') })],
    agentBrowser: (ref) => [['click', ref('Save')], STATUS],
  },
  {
    shows: 'The quota is used up',
    curl: () => [act('click', { name: 'Sync' })],
    agentBrowser: () => [['find', 'role', 'button', 'click', '--name', 'Sync'], ['console']],
  },
  {
    shows: '1.4.2',
    curl: () => [['/ipc/invoke/version?brief', {}]],
    agentBrowser: () => [['eval', 'api.invoke("version")']],
  },
];

async function perform(tool, { run, close }, sigil) {
  let read = '';
  let commands = 0;
  const ref = (words) =>
    sigil + [...read.matchAll(new RegExp(`"${words}\\\\?" \\[[^\\]]*?ref=(e\\d+)`, 'g'))].at(-1)[1];
  for (const step of STEPS) {
    let shown = '';
    for (const command of step[tool](ref)) {
      shown += await run(...command);
      commands++;
    }
    if (process.env.BENCH_VERBOSE) console.log(shown);
    ok(shown.includes(step.shows), `${tool} has not shown "${step.shows}": ${shown}`);
    read += shown;
  }
  await close();
  return { commands, bytes: Buffer.byteLength(read) };
}

export async function benchTask(runtime) {
  const ours = await perform('curl', await withCurl(runtime, ROWS), '');
  const agentBrowser = await withAgentBrowser(runtime, ROWS);
  // What each tells an agent to read first.
  const ourHelp = execFileSync(process.execPath, [inRoot('dist/testing/cli.cjs'), 'guide']).length;
  const theirHelp = Buffer.byteLength(await agentBrowser.run('skills', 'get', 'core'));
  const theirs = await perform('agentBrowser', agentBrowser, '@');
  const report = (name, own, other) => console.log(`${name}: ${(own / other).toFixed(2)}×, ${own} against ${other}`);
  report('Bytes read in ten steps, with the help', ours.bytes + ourHelp, theirs.bytes + theirHelp);
  report('  without it', ours.bytes, theirs.bytes);
  report('Commands, without the help', ours.commands, theirs.commands);
}
