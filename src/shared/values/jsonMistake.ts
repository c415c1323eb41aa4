import { messageOf } from '../../ipc/envelope.js';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/gs;

/** Each is looked for outside the strings, and the first that fits is named. */
const MISTAKES: [RegExp, string][] = [
  [/[“”„]/, 'Use straight double quotes, not curly ones.'],
  [/(?:^|[\s,[{])\/[/*]/, 'Take out the comments: JSON has none.'],
  [/,\s*[}\]]/, 'Take out the comma before } or ].'],
  [/(?:^|[,:[{])\s*['`]/, 'Put keys and strings in double quotes, not single ones.'],
  [/[:,[]\s*(?:True|False|None|undefined|NaN|-?Infinity)\b/, 'JSON has true, false and null, and no other bare words.'],
  [/[{,]\s*[\w$]+\s*:/, 'Put each key in double quotes.'],
];

/** What to change in a text that `JSON.parse` has refused with `error`, where that can be told. */
export function jsonMistake(text: string, error: unknown): string | undefined {
  const message = messageOf(error);
  const position = Number(/at position (\d+)/.exec(message)?.[1] ?? Infinity);
  if (message.startsWith('Bad control character'))
    return 'Write a line break inside a string as \\n, and a tab as \\t.';
  if (/^Bad (?:escaped character|Unicode escape)/.test(message))
    return 'Write each backslash twice, as in "C:\\\\notes".';

  const skeleton = text.replace(STRING, '""');
  const [, advice] = MISTAKES.find(([pattern]) => pattern.test(skeleton)) ?? [];
  if (advice) return advice;
  if (message.startsWith('Unexpected end') || (position >= text.trimEnd().length && Number.isFinite(position)))
    return 'It ends too soon: close each string, } and ].';
  if (!message.startsWith("Expected ','")) return undefined;
  const rest = text.slice(position, position + 20).split(/[\r\n]/, 1)[0] as string;
  return /^[}\]]/.test(rest)
    ? `The ${rest[0]} there closes the wrong kind of bracket.`
    : `A comma is missing before: ${rest}`;
}
