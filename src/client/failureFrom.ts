// From a failure's reply to an error whose advice a script can follow.
import type { RouteSpec } from '../shared/routeSpec.js';
import { HarnessError, type FailureFields } from './harnessError.js';
import { replaceMentions, WITHOUT_CURL } from './mentions.js';
import type { Input } from './routeTable.js';

const PHRASES: [RegExp, string][] = [
  [/Add -H "Authorization.*/, "Give the app's token in DEV_HARNESS_TOKEN, or as connect({ token })."],
  ...WITHOUT_CURL,
  [/(?<=\s)\?(timeout|window)=(\w+)/g, 'app.with({ $1: $2 })'],
  [/(?<=\s)\?(\w+)=([a-z]\w*)/g, '{ $1: "$2" }'],
];

export function failureFrom(reply: unknown): HarnessError {
  const failure = reply as FailureFields;
  const kind = failure.reason === 'bad-tag' && /^"(\w+)" is not a \$js tag/.exec(failure.detail)?.[1];
  if (kind) {
    return new HarnessError({
      ...failure,
      detail: `A value holds what cannot be sent (${kind}).`,
      recovery: 'Send plain data: no function, symbol, cycle, promise or object such as a URL.',
    });
  }
  // With neither, the words are the handler's own.
  if (!failure.reason && !failure.meta?.error) return new HarnessError(failure);
  const advice = replaceMentions(failure.recovery, methodInWords);
  const recovery = PHRASES.reduce((text, [pattern, words]) => text.replace(pattern, words), advice);
  return new HarnessError({ ...failure, recovery });
}

function methodInWords({ name, parameter = '' }: RouteSpec, { [parameter]: word, ...options }: Input): string {
  const values = [word, Object.keys(options).length > 0 && options].filter(Boolean);
  return `app.${name}(${values.map((value) => JSON.stringify(value)).join(', ')})`;
}
