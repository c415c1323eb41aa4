import type { Socket } from 'node:net';
import type { MessagePort } from 'node:worker_threads';
import type { Body, Link } from './protocol.js';
/** The lengths of a frame's JSON and of its body. */
const HEAD_BYTES = 8;

/** Between processes. Each message is written at once, so that it outlasts a crash on the next line. */
export function socketLink<Sent, Received>(socket: Socket): Link<Sent, Received> {
  socket.on('error', () => {});
  return {
    send(message, body = '') {
      const json = JSON.stringify(message);
      const [jsonBytes, bodyBytes] = [Buffer.byteLength(json), Buffer.byteLength(body)];
      const frame = Buffer.allocUnsafe(HEAD_BYTES + jsonBytes + bodyBytes);
      frame.writeUInt32LE(jsonBytes, 0);
      frame.writeUInt32LE(bodyBytes, 4);
      frame.write(json, HEAD_BYTES);
      if (typeof body === 'string') frame.write(body, HEAD_BYTES + jsonBytes);
      else frame.set(body, HEAD_BYTES + jsonBytes);
      if (socket.writable) socket.write(frame);
    },
    listen(onMessage, onClose) {
      socket.on('data', frameReader(onMessage)).once('close', onClose);
    },
    backlog: () => socket.writableLength,
  };
}

function frameReader<Received>(onMessage: (message: Received, body?: Body) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let size = 0;
  let needed = HEAD_BYTES;
  return (chunk) => {
    chunks.push(chunk);
    if ((size += chunk.length) < needed) return;
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    const frames: [json: string, body: Buffer][] = [];
    for (needed = HEAD_BYTES; rest.length >= HEAD_BYTES; needed = HEAD_BYTES) {
      const bodyAt = HEAD_BYTES + rest.readUInt32LE(0);
      needed = bodyAt + rest.readUInt32LE(4);
      if (rest.length < needed) break;
      frames.push([rest.toString('utf8', HEAD_BYTES, bodyAt), rest.subarray(bodyAt, needed)]);
      rest = rest.subarray(needed);
    }
    chunks = rest.length > 0 ? [rest] : [];
    size = rest.length;
    for (const [json, body] of frames) onMessage(JSON.parse(json) as Received, body);
  };
}

/** Between threads. */
export function threadLink<Sent, Received>(port: MessagePort): Link<Sent, Received> {
  return {
    send(message, body) {
      if (typeof body !== 'object') return port.postMessage([message, body]);
      // A Buffer may be a small part of a large one, all of which would be copied.
      const bytes = new Uint8Array(body);
      port.postMessage([message, bytes], [bytes.buffer]);
    },
    listen(onMessage, onClose) {
      port.on('message', ([message, body]: [Received, Body?]) => onMessage(message, body)).once('close', onClose);
    },
    backlog: () => 0,
  };
}
