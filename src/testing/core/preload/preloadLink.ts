import type { WebContents } from 'electron';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { clip } from '../../../shared/values/json.js';
import { HOOKS, markDegraded } from '../degradation.js';
import { CALL_ORDER, SEALED_ORDER } from './preloadProtocol.js';
import type { DirectCall, DirectOutcome, PreloadMessage } from './preloadProtocol.js';

const MAX_CAUSE_LENGTH = 200;
const MAX_FUNCTIONS = 5000;
const MAX_CHANNELS_A_FUNCTION = 10;

/** The main process's end of the line to the harness's preload in one page. */
export class PreloadLink {
  /** False in a document that loaded before the harness did. */
  isPresent = false;
  /** The globals that preloads have set, in a page without isolation. */
  assigned: string[] = [];
  /** The channels that each exposed function of this document was seen to use. */
  readonly uses = new Map<string, Set<string>>();
  /** Whether the app's own code has used IPC or exposed anything, in any document. */
  hasSeenWiring = false;
  private isIsolated = false;
  private readonly waiting = new Map<string, (outcome: DirectOutcome) => void>();

  constructor(private readonly contents: WebContents) {}

  /** A page whose bridge passes on any channel can send these too, so their shape is not taken on trust. */
  receive(message: PreloadMessage): void {
    switch (message.kind) {
      case 'hello':
        this.isPresent = true;
        this.isIsolated = message.isIsolated === true;
        this.assigned = [];
        return this.uses.clear();
      case 'wired':
        return void (this.hasSeenWiring = true);
      case 'degraded':
        return isText(message.cause) ? markDegraded(HOOKS.pageWork, clip(message.cause, MAX_CAUSE_LENGTH)) : undefined;
      case 'assigned':
        return void (this.assigned = Array.isArray(message.names) ? message.names.filter(isText) : []);
      case 'uses':
        return this.noteUse(message.path, message.channel);
      case 'reply':
        return this.waiting.get(message.id)?.(message.outcome);
    }
  }

  noteUse(path: string, channel: string): void {
    if (!isText(path) || !isText(channel) || this.uses.size >= MAX_FUNCTIONS) return;
    const channels = this.uses.get(path) ?? new Set();
    if (channels.size < MAX_CHANNELS_A_FUNCTION) this.uses.set(path, channels.add(channel));
  }

  functionUsing(channel: string): string | undefined {
    return [...this.uses].find(([, channels]) => channels.has(channel))?.[0];
  }

  /** Has the page's `ipcRenderer` make a call. `wait` bounds the wait, since a page that goes away never answers. */
  async call(
    call: Omit<DirectCall, 'id'>,
    args: unknown[],
    wait: (answer: Promise<DirectOutcome>) => Promise<DirectOutcome>,
  ): Promise<DirectOutcome> {
    const id = uniqueId();
    const { promise, resolve } = Promise.withResolvers<DirectOutcome>();
    this.waiting.set(id, resolve);
    try {
      const { mainFrame } = this.contents;
      const order: DirectCall = { ...call, id };
      if (!this.isIsolated) mainFrame.send(SEALED_ORDER + JSON.stringify(order));
      mainFrame.send(CALL_ORDER, order, args);
      return await wait(promise);
    } finally {
      this.waiting.delete(id);
    }
  }
}

const isText = (value: unknown): value is string => typeof value === 'string';
