import type { IncomingMessage } from 'node:http';
import { advice, TIMEOUT } from '../advice.js';
import type { Deadline } from '../deadline.js';
import { invalid, overLimit, type Failure } from '../failure.js';
import { MAX_BODY_BYTES, MIB } from '../limits.js';

export function refuseDeclaredExcess({ headers }: IncomingMessage): void {
  if (Number(headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
}

export function readBody(request: IncomingMessage, deadline: Deadline): Buffer | undefined | Promise<Buffer> {
  const { headers } = request;
  const length = headers['transfer-encoding'] ? undefined : Number(headers['content-length'] ?? 0);
  if (length === 0) return undefined;
  // A small one has come with the headers.
  return length === request.readableLength ? (request.read() as Buffer) : receive(request, deadline);
}

async function receive(request: IncomingMessage, deadline: Deadline): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const incomplete = (): Failure =>
    invalid(
      'timeout',
      `Only ${size} bytes of the body had arrived after ${deadline.ms} ms.`,
      advice`Send the whole body with its true Content-Length, or allow more time with ${TIMEOUT}.`,
    );
  let collect: (chunk: Buffer) => void = () => {};
  const ended = new Promise((resolve, reject) => {
    collect = (chunk) => ((size += chunk.length) > MAX_BODY_BYTES ? reject(tooLarge()) : chunks.push(chunk));
    request
      .on('data', collect)
      .once('end', resolve)
      .once('error', () => reject(incomplete()));
  });
  try {
    await deadline.enforce(ended, incomplete);
  } finally {
    // The rest flows on unread, so that a client that is still sending gets to see the reply.
    request.off('data', collect);
  }
  return Buffer.concat(chunks);
}

function tooLarge(): Failure {
  return overLimit(
    'body-too-large',
    `The body is larger than ${MAX_BODY_BYTES / MIB} MiB.`,
    'Send less: split the data, or write it to a file and pass the path.',
  );
}
