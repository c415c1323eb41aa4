import fc from 'fast-check';
import { EventEmitter } from 'node:events';
import { expect, it } from 'vitest';
import { socketLink } from '../../src/shared/gateway/links.ts';

it('messages arrive whole and in order, however their bytes are cut up', () => {
  const sent = fc.array(fc.tuple(fc.string({ unit: 'grapheme' }), fc.uint8Array({ maxLength: 300 })));
  const property = fc.property(
    sent,
    fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 }),
    (messages, sizes) => {
      const written = [];
      const socket = Object.assign(new EventEmitter(), { writable: true, write: (frame) => written.push(frame) });
      const link = socketLink(socket);
      const received = [];
      link.listen(
        (message, body) => received.push([message, new Uint8Array(body)]),
        () => {},
      );
      for (const [message, body] of messages) link.send(message, body);
      const bytes = Buffer.concat(written);
      for (let at = 0, step = 0; at < bytes.length; step++)
        socket.emit('data', bytes.subarray(at, (at += sizes[step % sizes.length])));
      expect(received).toEqual(messages);
    },
  );
  fc.assert(property, { seed: 1 });
});
