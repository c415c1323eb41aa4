import { Writable } from 'node:stream';
import { tooManyRequests } from '../../shared/failure.js';
import { MAX_STREAMS } from '../../shared/limits.js';
import type { GatewayLine } from '../core/gatewayLine.js';

/** The replies that go on. A write counts as done once the gateway has passed it on, so a slow reader is felt here. */
export class ReplyStreams {
  private readonly streams = new Map<number, { output: Writable; onFlushed?: () => void }>();

  constructor(private readonly gateway: GatewayLine) {
    gateway.on('flushed', ({ id }) => this.streams.get(id)?.onFlushed?.());
  }

  open(id: number, endAfterMs: number | undefined): Writable {
    const { gateway, streams } = this;
    if (streams.size >= MAX_STREAMS) throw tooManyRequests(`${MAX_STREAMS} event streams are already open.`);
    const output: Writable = new Writable({
      decodeStrings: false,
      writev(chunks, onFlushed) {
        streams.set(id, { output, onFlushed });
        gateway.send({ kind: 'chunk', id }, chunks.map(({ chunk }) => chunk as string).join(''));
      },
    });
    const timer = endAfterMs ? setTimeout(() => output.end(), endAfterMs) : undefined;
    streams.set(id, { output });
    return output.once('close', () => {
      clearTimeout(timer);
      if (streams.get(id)?.output !== output) return;
      streams.delete(id);
      gateway.send({ kind: 'end', id, isCut: !output.writableFinished });
    });
  }

  cut(id: number): void {
    this.streams.get(id)?.output.destroy();
  }

  endAll(): void {
    for (const [id, { output }] of this.streams) {
      this.gateway.send({ kind: 'end', id, isCut: false });
      output.destroy();
    }
    this.streams.clear();
  }
}
