import pLimit from 'p-limit';
import { Deadline } from '../../../shared/deadline.js';
import { perObject } from '../../../shared/perObject.js';
import type { Page } from '../../core/pages/page.js';
import { ownerOf } from '../../core/pages/placement.js';
import { keepDrawing, type Drawing } from './drawing.js';
import { Frame, Link } from './scene/frame.js';

/** To read a page as it is, to watch it draw, or to act in it. */
export type Intent = 'read' | 'watch' | 'act';

const FALL_ASLEEP_MS = 500;
const RECHECK_MS = 50;
/** A view that is hidden draws nothing. */
const FRAME_PATIENCE_MS = 200;

/** For work that waits for frames. A page that is slow to draw is not thereby busy, so this has a deadline of its own. */
export const whileDrawing = (work: Promise<unknown>): Promise<unknown> => new Deadline(FRAME_PATIENCE_MS).wait(work);

/** Lets the page draw what it has put off. */
export const nextFrames = (top: Frame): Promise<unknown> => whileDrawing(top.call('frames', 2));

/** Waits for what slides or fades to end, with at most a quarter of the time that is left. */
export async function untilStill(frame: Frame, patienceMs: number): Promise<void> {
  const { deadline } = frame.link;
  const patience = deadline.within(Math.min(patienceMs, deadline.remaining / 4));
  while (!patience.passed && (await frame.call('isInMotion'))) await whileDrawing(frame.call('frames', 1));
}

/**
 * A hidden page draws nothing and its timers crawl, and one without the focus has no focus events. This lends it what
 * it lacks for as long as a request needs that, while its window stays as it is.
 */
class Wakefulness {
  private readonly holders = new Set<object>();
  private drawing?: Drawing;
  private isEmulating = false;
  private hasUnthrottled = false;
  private hasActed = false;
  private readonly inTurn = pLimit(1);

  constructor(private readonly page: Page) {
    page.devtools.on('closed', () => (this.isEmulating = false));
  }

  /** Whether it draws only because it is being kept awake. */
  get isOffScreen(): boolean {
    return this.hasUnthrottled || this.drawing !== undefined;
  }

  /** Tells whether the page was asleep. */
  hold(holder: object, intent: Intent, top: Frame): Promise<boolean> {
    this.holders.add(holder);
    return this.inTurn(async () => {
      const { contents } = this.page;
      const isHidden = await top.call('isHidden');
      this.hasActed ||= intent === 'act';
      // In this order: the emulation is what makes Chromium show a page that has loaded while it was hidden.
      if (!this.isEmulating && (isHidden || intent === 'act')) await this.emulateFocus(true, top);
      if (isHidden && contents.getBackgroundThrottling()) {
        this.hasUnthrottled = true;
        contents.setBackgroundThrottling(false);
      }
      const owner = ownerOf(contents);
      const isOffScreen = owner && (isHidden || !owner.isVisible() || owner.isMinimized());
      // Drawing may take a moment on the screen, which reading is not worth.
      if (isOffScreen && (intent !== 'read' || !(isHidden || this.hasUnthrottled)))
        this.drawing ??= keepDrawing(contents, owner);
      await top.link.deadline.wait(Promise.resolve(this.drawing?.started));
      return isHidden;
    });
  }

  async release(holder: object): Promise<void> {
    if (this.mustStayAwake) return void setTimeout(() => void this.release(holder), RECHECK_MS);
    this.holders.delete(holder);
    // A busy page cannot answer, and the reply needs the time to say where it is stuck.
    const deadline = new Deadline(this.page.status === 'busy' ? 0 : FALL_ASLEEP_MS);
    const fallAsleep = async (): Promise<void> => {
      if (this.holders.size > 0) return;
      await this.drawing?.stop();
      this.drawing = undefined;
      if (this.page.contents.isDestroyed()) return;
      if (this.mustStayAwake) return void this.release(holder);
      // In this order: throttling alone would leave the page believing that it is shown.
      if (this.hasUnthrottled) this.page.contents.setBackgroundThrottling(true);
      if (this.isEmulating) await this.stopEmulating(new Link(this.page, new Deadline(FALL_ASLEEP_MS)));
      this.hasUnthrottled = this.hasActed = false;
    };
    await deadline.wait(this.inTurn(fallAsleep));
  }

  /** The next document has been set up as unthrottled, and cannot be told otherwise until it is there. */
  private get mustStayAwake(): boolean {
    return this.hasUnthrottled && this.page.status === 'loading' && this.page.contents.isLoading();
  }

  private async emulateFocus(enabled: boolean, top: Frame): Promise<void> {
    const isQuiet = !this.hasActed;
    if (isQuiet) await top.call('hushFocus', true);
    try {
      this.isEmulating = enabled;
      await top.link.send('Emulation.setFocusEmulationEnabled', { enabled });
    } finally {
      if (isQuiet) await top.call('hushFocus', false);
    }
  }

  /** The document may be another one by now, or not answer. */
  private async stopEmulating(link: Link): Promise<void> {
    const order = ['Emulation.setFocusEmulationEnabled', { enabled: false }] as const;
    const stopUnheard = async (): Promise<void> => {
      const { frameTree } = await link.send('Page.getFrameTree');
      await this.emulateFocus(false, await Frame.enter(link, frameTree.frame.id));
    };
    await (this.hasActed ? link.send(...order) : stopUnheard()).catch(() => link.post(...order));
    this.isEmulating = false;
  }
}

export const wakefulnessOf = perObject((page: Page) => new Wakefulness(page));
