import type { IncomingMessage } from 'node:http';
import { advice, TIMEOUT } from '../../shared/advice.js';
import type { Deadline } from '../../shared/deadline.js';
import { invalid, overLimit, type Failure } from '../../shared/failure.js';
import { MAX_BODY_BYTES, MIB } from '../../shared/limits.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function refuseDeclaredExcess({ headers }: IncomingMessage): void {
  if (Number(headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
}

/** The body as text, without a BOM. */
export function readBody(request: IncomingMessage, deadline: Deadline): string | Promise<string> {
  const { headers } = request;
  const length = headers['transfer-encoding'] ? undefined : Number(headers['content-length'] ?? 0);
  if (length === 0) return '';
  // A small one has come with the headers.
  return length === request.readableLength ? asText(request.read() as Buffer) : receive(request, deadline).then(asText);
}

async function receive(request: IncomingMessage, deadline: Deadline): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const { promise: ended, resolve, reject } = Promise.withResolvers<void>();
  const collect = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) reject(tooLarge());
    else chunks.push(chunk);
  };
  const incomplete = (): Failure =>
    invalid(
      'timeout',
      `Only ${size} bytes of the body had arrived after ${deadline.ms} ms.`,
      advice`Send the whole body with its true Content-Length, or allow more time with ${TIMEOUT}.`,
    );
  request
    .on('data', collect)
    .once('end', resolve)
    .once('error', () => reject(incomplete()));
  try {
    await deadline.enforce(ended, incomplete);
  } finally {
    // The rest flows on unread, so that a client that is still sending gets to see the reply.
    request.off('data', collect);
  }
  return Buffer.concat(chunks);
}

function asText(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw invalid(
      'bad-encoding',
      'The body is not UTF-8 text.',
      'Save it as UTF-8, not UTF-16 or Latin-1, and send it uncompressed.',
    );
  }
}

function tooLarge(): Failure {
  return overLimit(
    'body-too-large',
    `The body is larger than ${MAX_BODY_BYTES / MIB} MiB.`,
    'Send less: split the data, or write it to a file and pass the path.',
  );
}
