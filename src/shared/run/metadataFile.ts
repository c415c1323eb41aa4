import { readFileSync } from 'node:fs';
import { messageOf } from '../../ipc/envelope.js';
import { readMetadata, type Metadata } from '../settings.js';
import { jsonMistake } from '../values/jsonMistake.js';
import { firstRoundedInteger } from '../values/scanJson.js';

/** Throws an Error that names the file, and the key or the line at fault. */
export function readMetadataFile(path: string): Metadata {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    const metadata = readMetadata(parse(text));
    const repeated = firstRepeatedKey(text);
    if (repeated) throw new Error(`${repeated} is there twice, so one would be lost.`);
    const rounded = firstRoundedInteger(text);
    if (rounded) throw new Error(`${rounded} has more digits than JavaScript keeps. Write it as a string.`);
    return metadata;
  } catch (error) {
    const isNotUtf8 = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new Error(`--metadata ${path}: ${isNotUtf8 ? 'save it as UTF-8.' : messageOf(error)}`, { cause: error });
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const position = /at position (\d+)$/.exec(message)?.[1];
    const line = position ? `, on line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new Error(`it is not JSON (${message}${line}). ${jsonMistake(text, error) ?? ''}`.trim(), {
      cause: error,
    });
  }
}

/** `JSON.parse` keeps the last of two equal keys, and says nothing. */
function firstRepeatedKey(json: string): string | undefined {
  const open: Set<string>[] = [];
  for (const [token, string, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    if (!string || !colon) continue;
    const key = JSON.parse(string) as string;
    const keys = open.at(-1) as Set<string>;
    if (keys.has(key)) return open.length > 1 ? `${string} in "${[...(open[0] ?? [])].at(-1)}"` : string;
    keys.add(key);
  }
  return undefined;
}
