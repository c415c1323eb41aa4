import { messageOf } from '../../../ipc/envelope.js';
import { advice, byCaller, TIMEOUT } from '../../../shared/advice.js';
import { curlLine, type Address } from '../../../shared/curl.js';
import { Failure, invalid, timedOut } from '../../../shared/failure.js';
import { clip } from '../../../shared/values/json.js';
import type { Evaluation } from './evaluate.js';

const MAX_CODE_SHOWN = 2000;

export function syntaxError(
  { message, line, column }: Extract<Evaluation, { kind: 'syntax-error' }>,
  js: string,
  address: Address,
  path: string,
): Failure {
  const received = clip(js, MAX_CODE_SHOWN);
  // A name that clashes with one of the page's own has no place in the code.
  const place = line > 0 ? ` at line ${line}, column ${column}` : '';
  const tip = message.includes('Illegal return') ? 'Leave out `return`: the last value is the result. ' : '';
  return invalid(
    'syntax-error',
    `${message.split('\n')[0]}${place}. The code arrived as: ${received}`,
    advice`${tip}${byCaller(`If the shell ate quotes, send the code bare, which needs no escaping:\n${bareCodeLine(process.platform, address, path)}`, 'Correct the code and send it again.')}`,
  );
}

/** cmd and PowerShell have no here-documents. */
export function bareCodeLine(platform: NodeJS.Platform, address: Address, path: string): string {
  const curl = curlLine(address, { method: 'GET', path });
  return platform === 'win32'
    ? `${curl.replace('curl', 'curl.exe').replaceAll("'", '"')} -H "Content-Type: text/javascript" --data-binary "@code.js"`
    : `${curl} -H 'Content-Type: text/javascript' --data-binary @- <<'EOF'\nYOUR CODE\nEOF`;
}

export function stillRunning(ms: number): Failure {
  return timedOut(
    `The code had not finished after ${ms} ms. It has not been cancelled.`,
    advice`Allow more time with ${TIMEOUT}, or look for a promise that never settles.`,
    true,
  );
}

export function loopStopped(ms: number): Failure {
  return timedOut(
    `The code was in a loop of its own after ${ms} ms, and has been stopped. The app lives on.`,
    advice`Correct the loop, or allow more time with ${TIMEOUT}.`,
    true,
  );
}

/** V8 ends an evaluation early when nothing is left that could settle its promise. */
export function endedByV8(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  if (!messageOf(error).includes('Promise was collected')) return undefined;
  return timedOut(
    'The code waits for a promise that can never settle. Or, rarely, it has finished and V8 has discarded the result.',
    'Make sure that it is resolved or rejected.',
    true,
  );
}
