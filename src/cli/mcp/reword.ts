// The harness's advice, for an agent that has only these tools.
import { replaceMentions, WITHOUT_CURL } from '../../client/mentions.js';
import { callInWords } from './tools.js';

const PHRASES: [RegExp, string][] = [
  ...WITHOUT_CURL,
  [/connect\(\{ port: (\d+) \}\)(?:, or start in that app's folder)?/, 'the status tool {"port":$1}'],
  [/: npx electron-dev-harness ls$/, ' the status tool.'],
  [/Add -H "Authorization.*/, "Set DEV_HARNESS_TOKEN, to the app's token, in this MCP server's environment."],
  [/The channel's arguments go in the body/, 'Its arguments go in "args", as a list'],
  [/first (the write tool \{.*?)\} with (\{.*\})\./, 'first use $1,"options":$2}.'],
  [/\?role=&name=/g, '"role" and "name"'],
  [/(?<=\s)\?(\w+)=[A-Z…]+(?=[\s.,]|$)/g, '"$1"'],
  [/(?<=\s)\?(\w+)=(\w+)/g, '"$1": "$2"'],
  [/(?<=\s)\?(\w+)=?/g, '"$1"'],
  [/%2B/g, '+'],
  [/\b([Aa]) body\b/g, '$1n input'],
];

export function reword(advice: string): string {
  const worded = replaceMentions(advice, callInWords);
  return PHRASES.reduce((text, [pattern, words]) => text.replace(pattern, words), worded).replace(
    /(^|\. )the /g,
    '$1The ',
  );
}
