import { z } from 'zod';
import { orUndefined } from '../../../shared/orUndefined.js';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip, jsonIn, parseExactly } from '../../../shared/values/json.js';
import type { KeptBody, RawHeaders } from '../networkTap/networkLog.js';
import { MAX_KEPT_BYTES } from './bodies.js';
import { headersIn, showHeaders } from './showExchange.js';

const SHORT_BODY_LENGTH = 2000;
const DECOMPRESSORS: Record<string, string> = {
  gzip: 'createUnzip',
  'x-gzip': 'createUnzip',
  deflate: 'createUnzip',
  br: 'createBrotliDecompress',
  zstd: 'createZstdDecompress',
};
const FORM_PART = /(form-data; name="([^"\r\n]*)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n)[^]*?(?=\r\n--|$)/g;

export const messageOutput = z.object({
  headers: z.record(z.string(), z.string()).optional(),
  body: z.unknown().optional(),
  bytes: z.number().optional(),
  /** Why there is no `body`, or not all of it. */
  omitted: z.enum(['not-kept', 'binary', 'too-long', 'shortened']).optional(),
});
type Message = z.output<typeof messageOutput>;

/** One side of an exchange. `isWhole` asks for all that is kept of its body. */
export async function showMessage(
  raw: RawHeaders | undefined,
  kept: KeptBody | undefined,
  redactor: Redactor,
  isWhole: boolean,
): Promise<Message> {
  const headers = showHeaders(raw, redactor);
  if (kept?.size === 0) return { headers };
  const bytes = kept?.size;
  if (!kept?.chunks.length) return { headers, bytes, omitted: 'not-kept' };

  const start = Buffer.concat(kept.chunks);
  const encoding = kept.isDecoded ? undefined : headersIn(raw).get('content-encoding');
  const decoded = await decompress(start, encoding);
  const isCut = start.length < kept.size || decoded.length > MAX_KEPT_BYTES;
  // As a stream, so that a character that is cut in two is no error.
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const text = orUndefined(() => decoder.decode(decoded.subarray(0, MAX_KEPT_BYTES), { stream: isCut }));
  if (text === undefined || text.includes('\0')) return { headers, bytes, omitted: 'binary' };

  const json = isCut ? undefined : jsonIn(text, parseExactly);
  const body = (json && orUndefined(() => redactor.json(json))) ?? maskText(isCut ? `${text}…` : text, redactor);
  const written = typeof body === 'string' ? body : JSON.stringify(body);
  if (!isWhole && written.length > SHORT_BODY_LENGTH)
    return { headers, body: clip(written, SHORT_BODY_LENGTH), bytes, omitted: 'shortened' };
  return { headers, body, bytes, omitted: isCut ? 'too-long' : undefined };
}

function maskText(text: string, redactor: Redactor): string {
  const maskPart = (part: string, head: string, name: string): string =>
    redactor.hides(name, '') ? head + MASK : part;
  // A form's first field is masked as a query's is.
  return redactor.text(`&${text.replace(FORM_PART, maskPart)}`).slice(1);
}

/** As much as the start of a body gives, and no more than is shown: a few bytes can stand for a great many. */
async function decompress(start: Buffer, encoding = ''): Promise<Buffer> {
  const name = encoding.trim().toLowerCase();
  if (!Object.hasOwn(DECOMPRESSORS, name)) return start;
  const zlib = process.getBuiltinModule('node:zlib');
  const create = Reflect.get(zlib, DECOMPRESSORS[name] as string) as typeof zlib.createUnzip | undefined;
  if (!create) return start;
  const chunks: Buffer[] = [];
  let size = 0;
  const stream = create().on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_KEPT_BYTES) stream.destroy();
  });
  // A body that is cut ends in an error.
  await new Promise((resolve) => stream.on('error', resolve).on('close', resolve).end(start));
  return size > 0 ? Buffer.concat(chunks) : start;
}
