// Telling whether a file holds the text that some running code came from.
import { readFileSync, statSync } from 'node:fs';
import { digestOf } from '../../../shared/lazyCrypto.js';
import { orUndefined } from '../../../shared/orUndefined.js';

const BOM = '\uFEFF';

export const readText = (path: string): string | undefined => orUndefined(() => readFileSync(path, 'utf8'));

/** In epoch milliseconds, and Infinity if it is gone. Not its `mtime`, which a move or a copy can set back. */
export const changedAt = (path: string): number => orUndefined(() => statSync(path).ctimeMs) ?? Infinity;

/** Line endings and a byte order mark do not count, since bundlers change them. */
export function hasDigest(text: string | undefined, digest: string | undefined): boolean {
  if (text === undefined || digest === undefined) return false;
  if (digestOf(text) === digest) return true;
  const bare = text.startsWith(BOM) ? text.slice(BOM.length) : text;
  const forms = new Set([bare, bare.replaceAll('\r\n', '\n'), bare.replaceAll(/\r?\n/g, '\r\n')]);
  return [...forms].some((form) => digestOf(form) === digest || digestOf(BOM + form) === digest);
}
