import { jsonMistake } from './values/jsonMistake.js';

const POSIX = `-d '{"key":"value"}'`;
const ESCAPED = String.raw`-d "{\"key\":\"value\"}"`;
const IN_CMD = `In cmd, write ${ESCAPED}.`;
const IN_POWERSHELL = `In PowerShell, write curl.exe --% URL ${ESCAPED}.`;
const FROM_FILE = 'Or put the body in a file, and write -d "@body.json".';

/** For those who read a POSIX shell's curl lines on Windows. */
export const quotingHint = (platform: NodeJS.Platform): string | undefined =>
  platform === 'win32' ? `The curl lines are for bash. ${IN_CMD} ${IN_POWERSHELL}` : undefined;

/** How a shell has spoilt the body, if one has. `platform` is the server's, and as a rule the caller's too. */
function shellMistake(platform: NodeJS.Platform, text: string): string | undefined {
  if (text.startsWith("'")) return `The single quotes arrived too, as they do from cmd. ${IN_CMD} ${FROM_FILE}`;
  if (/^[[{\s]*\\"/.test(text))
    return `The backslashes arrived too, so this shell needs none: write ${POSIX}. ${FROM_FILE}`;
  if (/^[\w.-]+=/.test(text)) return `That is a form. Send JSON: ${platform === 'win32' ? ESCAPED : POSIX}.`;
  // With no quote of any kind, and a bare word.
  if (/["'“”]/.test(text) || !/[\p{L}\\/]/u.test(text.replace(/\b(?:true|false|null)\b/g, ''))) return undefined;
  return platform === 'win32'
    ? `No double quote arrived: Windows PowerShell drops them. ${IN_POWERSHELL} ${IN_CMD} In bash, write ${POSIX}. ${FROM_FILE}`
    : `No double quote arrived. Keys and strings need them, inside single quotes for the shell: ${POSIX} or -d '"text"'. ${FROM_FILE}`;
}

export function badJsonAdvice(platform: NodeJS.Platform, text: string, error: unknown): string {
  return (
    shellMistake(platform, text.trim()) ??
    jsonMistake(text, error) ??
    'Correct it at that place. Keys and strings need double quotes, and the body is one value.'
  );
}
