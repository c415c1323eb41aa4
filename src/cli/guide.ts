import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { readOptions, USAGE, UsageError } from './usage.js';

const HEADING = '## Check changes in the running app';

const GUIDE = `${HEADING}

Start it once, in the background: \`npx electron-dev-harness run --keep -- npm run dev\`. It prints its port. After each edit:

\`\`\`sh
# Wait until the app runs your edit, or learn why not.
curl -s 'localhost:3010/health?wait=30000&fresh'
# Act as a person would, by name, text or a snapshot's ref. Also fill, press, drag, menu.
curl -s 'localhost:3010/ui/click?brief&effects' -d '{"role":"button","name":"NAME"}'
curl -s 'localhost:3010/ui/wait?brief' -d '{"text":"TEXT"}'
# Or call IPC. With no api.invoke, this skips the preload's checks.
curl -s 'localhost:3010/ipc/channels?brief&search=WORD'
curl -s 'localhost:3010/ipc/invoke/CHANNEL?brief&effects' -d '{"args":[]}'
# Only if effects did not tell you:
curl -s localhost:3010/ui/snapshot
curl -s 'localhost:3010/dev/logs?brief&level=warn'
curl -s 'localhost:3010/dev/network?brief&errors'
curl -s localhost:3010/dev/stores-state
curl -s localhost:3010/dev/ui-anomalies
curl -s localhost:3010/ui/screenshot -o /tmp/app.png
# Run code in the page, or with &process=main.
curl -s 'localhost:3010/test/execute?brief' -d '{"js":"document.title"}'
# Faults, leaks and all other routes. One in full: /?route=PATH
curl -s localhost:3010
\`\`\`

- On any call or action, \`effects\` adds the snapshot lines it changed, its logs, IPC, state changes, files and requests.
- \`ran\` names your functions that ran and the errors they swallowed, and \`profile\` the slow ones.
- \`brief\` leaves out what is empty or usual. \`pick=a.b\` gives one part.
- A failure has \`recovery\`: do what it says. Repeat a call only if \`mayHaveRun\` is false, or it is safe twice.
- With no watcher, or after a crash: \`curl -s -X POST localhost:3010/control/restart\`
- Turn source maps on. For electron-vite: \`--watch --sourcemap\`.
- In cmd, quote as \`curl "URL" -d "{\\"js\\":\\"1\\"}"\`. In PowerShell, the same after \`curl.exe --%\`.
- Calls act on the app's real data.`;

export async function guide(args: string[]): Promise<void> {
  const { values, rest, wantsHelp } = readOptions(args, { write: 'boolean' });
  const [file = 'AGENTS.md'] = rest;
  const stray = rest[values.write ? 1 : 0];
  if (stray !== undefined) throw new UsageError(`guide takes no "${stray}". To add it to a file: guide --write FILE`);
  console.log('%s', wantsHelp ? USAGE : values.write ? addTo(file) : GUIDE);
}

/** Only ever appends, since the file is the user's own. A shell's `>>` may write UTF-16, as Windows PowerShell's does. */
function addTo(file: string): string {
  const before = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (before.includes('\0')) throw new Error(`${file} is not UTF-8, and is left as it is. Save it as UTF-8 first.`);
  const text = before.replaceAll('\r\n', '\n');
  if (text.includes(GUIDE)) return `${file} has the guide already.`;
  if (text.includes(HEADING))
    throw new Error(`${file} has another version of the guide. Delete its section "${HEADING}" first.`);
  const gap = text.trim() === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  appendFileSync(file, `${gap}${GUIDE}\n`.replaceAll('\n', text === before ? '\n' : '\r\n'));
  return `Added the guide to ${file}.`;
}
