import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { readOptions, USAGE, UsageError } from './usage.js';

const HEADING = '## Check changes in the running app';

const GUIDE = `${HEADING}

Start it once, in the background: \`npx electron-dev-harness run --keep -- npm run dev\`. It prints its port, 3010 here.
\`npx electron-dev-harness ls\` lists the running apps. After each change:

\`\`\`sh
# 0. Wait until the app runs your edit, or learn why it does not.
curl -s 'localhost:3010/health?wait=30000&fresh=true'

# 1. Discover the IPC channels, with their arguments and source lines.
curl -s 'localhost:3010/ipc/channels?search=WORD'

# 2. Call one through the real page and preload. effects has the logs, pushes and state changes that it caused.
curl -s 'localhost:3010/ipc/invoke/CHANNEL?effects=true' -d '{"args":[]}'

# 3. Check the state and the errors.
curl -s 'localhost:3010/dev/state-full?maxBytes=4000'
curl -s 'localhost:3010/dev/logs?level=warn&limit=20'

# 4. Look, and act as a person would. The window may be hidden.
curl -s localhost:3010/ui/snapshot
curl -s 'localhost:3010/ui/click?effects=true' -d '{"role":"button","name":"NAME"}'
curl -s localhost:3010/ui/wait -d '{"text":"TEXT"}'
curl -s localhost:3010/dev/ui-anomalies
curl -s localhost:3010/ui/screenshot -o /tmp/app.png

# Run code in the page, or with ?process=main in the main process.
curl -s localhost:3010/test/execute -d '{"js":"document.title"}'

# Every route, with a curl line.
curl -s localhost:3010
\`\`\`

- A reply is \`{ok:true,data}\` or \`{ok:false,code,detail,recovery}\`. Do what \`recovery\` says.
- With no watcher, or after a crash or a freeze: \`curl -s -X POST localhost:3010/control/restart\`
- Stacks and \`fresh\` need source maps. For electron-vite, add \`--watch --sourcemap\`.
- Repeat a failed call only if \`mayHaveRun\` is false, or if it is safe to run twice.
- Use \`/ui/wait\`, not sleep. Shorten a reply with \`?pick=a.b\` or \`?maxBytes=N\`.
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
