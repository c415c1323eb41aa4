import { EventEmitter } from 'node:events';
import type { AppFacts, Body, EventsOf, FromApp, Link, ToApp } from '../../shared/gateway/protocol.js';
import { MIB } from '../../shared/limits.js';

const MAX_BACKLOG_BYTES = 4 * MIB;

/** Main's end of the line to its gateway. It emits what arrives, and `linked` and `unlinked` for each gateway. */
export class GatewayLine extends EventEmitter<EventsOf<ToApp> & { linked: []; unlinked: [] }> {
  /** Set if the gateway is in `run`, and not in a thread of this process: where `run` reads its notes. */
  notesFile?: string;
  private link?: Link<FromApp, ToApp>;

  get isRun(): boolean {
    return this.notesFile !== undefined;
  }

  get isLinked(): boolean {
    return this.link !== undefined;
  }

  get isBackedUp(): boolean {
    return (this.link?.backlog() ?? 0) > MAX_BACKLOG_BYTES;
  }

  use(link: Link<FromApp, ToApp>, facts: AppFacts, notesFile?: string): void {
    this.link = link;
    this.notesFile = notesFile;
    link.listen(
      (message, body) => this.link === link && (this as EventEmitter).emit(message.kind, message, body),
      () => this.link === link && this.unlink(),
    );
    this.send({ kind: 'hello', facts });
    this.emit('linked');
  }

  unlink(): void {
    this.link = undefined;
    this.notesFile = undefined;
    this.emit('unlinked');
  }

  /** `run` reads the same text in its command's output, where it is not masked as well as in the logs. */
  notePrinted(text: string, recordMessage?: string): void {
    if (text && this.isRun) this.send({ kind: 'printed', text, recordMessage });
  }

  send(message: FromApp, body?: Body): void {
    this.link?.send(message, body);
  }
}
