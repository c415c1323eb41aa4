import { app } from 'electron';
import { ANONYMOUS } from '../../../shared/scriptNames.js';
import { formatPlace, framesIn, isHarnessCode, libraryOf, type StackFrame } from '../../../shared/stacks.js';
import { clip, jsonIn } from '../../../shared/values/json.js';
import type { Core } from '../../core/feature.js';
import type { UnsentCall } from '../../core/ipc/ipcCall.js';
import type { Page } from '../../core/pages/page.js';
import type { PreloadMessage } from '../../core/preload/preloadProtocol.js';
import type { Origin } from '../../core/sourceMaps/sourcePlaces.js';
import { callAtFrame, type MeantCall } from './callAtFrame.js';

const ERROR = 'Not sent: an argument cannot be cloned.';
const UNKNOWN_CHANNEL = '(unknown)';
const UNREAD_ARGUMENTS = '[{"$js":"Unreadable"}]';
const MAX_PLACES = 200;
const MAX_TEXT_LENGTH = 20_000;
const MAX_NAME_LENGTH = 500;

/** The calls of one channel from one line. */
export interface UnsentLine extends Pick<UnsentCall, 'channel' | 'procedure' | 'window'> {
  /** What was called, where its channel is not known. */
  through?: string;
  count: number;
  at?: string;
}

interface Kept extends Omit<UnsentLine, 'at'> {
  /** The page's own first, then the preload's. */
  stacks: { frames: StackFrame[]; origin: Origin }[];
}

const framesOf = (stack: unknown): StackFrame[] =>
  typeof stack === 'string' ? framesIn(stack.slice(0, MAX_TEXT_LENGTH)) : [];
const isApps = ({ path, line }: StackFrame): boolean =>
  line !== undefined && !isHarnessCode(path) && !path.startsWith('node:');
const placeKey = (window: number, frame: StackFrame | undefined): string => `${window} ${frame && formatPlace(frame)}`;

/** Tells the tap of each call that a page could not send, and keeps where it was made. */
export class UnsentCalls {
  private readonly kept = new Map<string, Kept>();
  /** For each place where the page has had such an error: what it called, or null if the preload reports those. */
  private readonly meant = new Map<string, Promise<MeantCall> | null>();

  constructor(private readonly core: Core) {}

  /** A page whose bridge passes on any channel can send this too, so its shape is not taken on trust. */
  hearPreload(window: number, message: Extract<PreloadMessage, { kind: 'unsent' }>): void {
    const { tap, pages, places } = this.core;
    const channel = clip(String(message.channel), MAX_NAME_LENGTH);
    const type = message.type === 'invoke' ? 'invoke' : 'send';
    const parsed = String(message.args).length <= MAX_TEXT_LENGTH && jsonIn(message.args);
    const args = Array.isArray(parsed) ? parsed : [];
    const procedure = tap.procedures.nameIn(channel, args);
    const scope = tap.attribution.senderOf({ type, channel, window });
    tap.emit('unsent', { type, channel, procedure, window, scope, argsJson: JSON.stringify(args), error: ERROR });

    // The first frame is that of the code which took the stack.
    const inPage = framesOf(message.pageStack).filter((frame) => isApps(frame) && frame.path !== ANONYMOUS);
    if (inPage[0] && this.meant.size < MAX_PLACES) this.meant.set(placeKey(window, inPage[0]), null);
    const origin = places.originIn(pages.get(window));
    const inPreload = {
      frames: framesOf(message.stack).filter(isApps),
      origin: { ...origin, world: 'preload' as const },
    };
    this.keep({
      channel,
      procedure,
      window,
      count: 1,
      stacks: [{ frames: inPage, origin: { ...origin, world: 'page' } }, inPreload],
    });
  }

  hearBridge(page: Page, stack: string, count: number): void {
    const { tap, places } = this.core;
    const { id: window, contents } = page;
    const frames = framesOf(stack);
    const [top] = frames;
    // An error from `ipcRenderer` itself begins in Electron's code.
    if (!top || !isApps(top) || top.path === ANONYMOUS || contents.isDestroyed()) return;
    const key = placeKey(window, top);
    if (!this.meant.has(key) && this.meant.size < MAX_PLACES)
      this.meant.set(
        key,
        callAtFrame(page, top).catch(() => ({ type: 'invoke' })),
      );
    const stacks = [{ frames: frames.filter(isApps), origin: { ...places.originIn(page), world: 'page' as const } }];
    void this.meant.get(key)?.then(({ type, channel, through = 'an exposed function' }) => {
      const call = { type, channel: channel ?? UNKNOWN_CHANNEL, window };
      for (let each = 0; each < count; each++)
        tap.emit('unsent', { ...call, argsJson: UNREAD_ARGUMENTS, error: ERROR });
      this.keep({ ...call, through: channel ? undefined : through, count, stacks });
    });
  }

  /** Those of one page, or all. */
  forget(window?: number): void {
    for (const map of [this.kept, this.meant])
      for (const key of map.keys()) if (window === undefined || key.startsWith(`${window} `)) map.delete(key);
  }

  async lines(): Promise<UnsentLine[]> {
    const { redactor } = this.core;
    return Promise.all(
      Array.from(this.kept.values(), async ({ stacks, procedure, ...line }) => {
        const at = await this.lineIn(stacks);
        return {
          ...line,
          procedure: procedure && redactor.text(procedure),
          at: at && redactor.text(clip(at, MAX_NAME_LENGTH)),
        };
      }),
    );
  }

  private keep(call: Kept): void {
    const { window, channel, procedure, stacks } = call;
    const keyAt = (frame?: StackFrame): string => `${placeKey(window, frame)} ${channel} ${procedure}`;
    // The first invoke of a channel to fail has no stack from the page, and joins the next that has.
    const key = [keyAt(stacks[0]?.frames[0]), keyAt()].find((each) => this.kept.has(each));
    const count = call.count + (this.kept.get(key ?? '')?.count ?? 0);
    if (key) this.kept.delete(key);
    if (this.kept.size < MAX_PLACES) this.kept.set(keyAt(stacks[0]?.frames[0]), { ...call, count });
  }

  /** The innermost line of the app's own, or else a library's. */
  private async lineIn(stacks: Kept['stacks']): Promise<string | undefined> {
    const { places } = this.core;
    await Promise.all(stacks.map(({ frames, origin }) => places.prepare(frames, origin)));
    const located = stacks
      .flatMap(({ frames, origin }) => frames.map((frame) => places.locate(frame, origin)))
      .filter(({ path }) => path !== ANONYMOUS);
    const place = located.find(({ path }) => !libraryOf(path, app.getAppPath())) ?? located[0];
    return place && formatPlace({ ...place, column: undefined });
  }
}
