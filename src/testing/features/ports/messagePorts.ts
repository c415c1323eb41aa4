import { MessageChannelMain, type MessageEvent, type MessagePortMain } from 'electron';
import { perObject } from '../../../shared/perObject.js';
import { isObject, peekOwn } from '../../../shared/values/peek.js';
import type { PostedMessage } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import { watchCalls, wrapEmit } from '../../core/listeners.js';
import { notePosted } from './post.js';

/** Where the other end of a port is: the channel that it came or went by, or the utility process that has it. */
type Place = Pick<PostedMessage, 'channel' | 'window'>;

const UNKNOWN: Place = { channel: 'port' };

/** Sees the messages of every `MessagePortMain`, on the prototype that they share. */
export class MessagePorts {
  private readonly places = new WeakMap<object, Place>();
  /** Weakly, since a port closes when its twin is collected. */
  private readonly twins = new WeakMap<object, WeakRef<object>>();
  private count = 0;
  private readonly numberOf = perObject<object, number>(() => ++this.count);
  private isWatching = false;

  constructor(private readonly tap: IpcTap) {}

  /** The app keeps one port of a pair and hands over the other. The constructor cannot be replaced, but it sets `port2`. */
  watchPairs(): void {
    const { twins } = this;
    Object.defineProperty(MessageChannelMain.prototype, 'port2', {
      configurable: true,
      set(this: object, value: object) {
        Object.defineProperty(this, 'port2', { value, writable: true, enumerable: true, configurable: true });
        const port1 = peekOwn(this, 'port1');
        if (isObject(port1) && isObject(value)) twins.set(port1, new WeakRef(value)).set(value, new WeakRef(port1));
      },
    });
  }

  watchMessages(): void {
    if (this.isWatching) return;
    this.isWatching = true;
    // Electron does not export the class.
    const { port1, port2 } = new MessageChannelMain();
    const prototype = Object.getPrototypeOf(port1) as MessagePortMain;
    for (const port of [port1, port2]) port.close();

    watchCalls(prototype, 'postMessage', {
      after: (port, [message, passed]) => this.note(port, 'out', message, passed),
    });
    wrapEmit(prototype, (name, [event], emit, port) => {
      if (name === 'message' && isObject(event))
        this.note(port, 'in', (event as MessageEvent).data, (event as MessageEvent).ports);
      return emit();
    });
  }

  /** For ports that have come from this place, or have gone there and left their twins. */
  name(passed: unknown, place: Place): void {
    if (!Array.isArray(passed)) return;
    for (const port of passed.filter(isObject)) this.places.set(this.twins.get(port)?.deref() ?? port, place);
  }

  private note(port: object, direction: PostedMessage['direction'], message: unknown, passed: unknown): void {
    const place = this.places.get(port) ?? UNKNOWN;
    this.name(passed, place);
    notePosted(this.tap, { type: 'port', direction, peer: this.numberOf(port), ...place }, message);
  }
}
