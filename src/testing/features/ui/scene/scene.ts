import type { Deadline } from '../../../../shared/deadline.js';
import { Failure } from '../../../../shared/failure.js';
import type { Page } from '../../../core/pages/page.js';
import type { Pages } from '../../../core/pages/pages.js';
import { enterFrames, guestOf, patienceWithin, unlessGone } from './enterFrames.js';
import type { Frame, Handle } from './frame.js';
import { layersAround, type Layer } from './layers.js';

/** One look at what a request is about: a page, or all that its window shows, with their frames and webviews. */
export class Scene {
  /** Those that could be entered and are not covered. The request's own page comes first. */
  readonly frames: Frame[] = [];
  /** The page that the reply names. */
  subject: Page;

  private constructor(
    /** The top frame of the request's own page, which may not be shown. */
    readonly main: Frame,
    /** Empty if the page is all that there is to it. */
    readonly layers: Layer[],
    readonly isWhole: boolean,
  ) {
    this.subject = main.page;
  }

  static async open(pages: Pages, page: Page, deadline: Deadline, isWhole: boolean): Promise<Scene> {
    const own = await enterFrames(page, deadline);
    const enter = async (each: Page | undefined, owner?: Handle): Promise<Frame[]> => {
      const frames = each === page ? own : each ? await enterIfAble(pages, each, deadline) : [];
      if (frames[0]) frames[0].owner = owner;
      if (!each || !pages.all().some(({ contents }) => contents.hostWebContents === each.contents)) return frames;
      const webviews = (await Promise.all(frames.map((frame) => frame.call('webviews')))).flat();
      const guests = webviews.map(async (webview) => enter(pages.get((await guestOf(webview)) ?? 0), webview));
      return [...frames, ...(await Promise.all(guests)).flat()];
    };

    const layers = isWhole ? layersAround(pages, page) : [];
    const scene = new Scene(own[0] as Frame, layers, isWhole);
    const shown = layers.length > 0 ? layers.filter(({ freeArea }) => freeArea > 0).map((layer) => layer.page) : [page];
    shown.sort((a, b) => Number(b === page) - Number(a === page));
    scene.frames.push(...(await Promise.all(shown.map((each) => enter(each)))).flat());
    return scene;
  }

  get deadline(): Deadline {
    return this.main.link.deadline;
  }

  /** One for each page. */
  get tops(): Frame[] {
    return this.frames.filter((frame) => frame.top === frame);
  }

  topOf(page: Page): Frame | undefined {
    return this.frames.find((frame) => frame.page === page);
  }

  frameIn(owner: Handle): Frame | undefined {
    return this.frames.find((frame) => frame.owner?.id === owner.id);
  }

  /** Joins the answers of all frames. */
  async fromAll<Answer>(ask: (frame: Frame) => Promise<Answer[]>): Promise<Answer[]> {
    return (await Promise.all(this.frames.map((frame) => ask(frame)))).flat();
  }
}

async function enterIfAble(pages: Pages, page: Page, deadline: Deadline): Promise<Frame[]> {
  if (page.status !== 'ready' && page.status !== 'loading') return [];
  const patience = patienceWithin(deadline);
  try {
    await pages.ready({ window: page.id, deadline: patience });
    // The next request then passes it over at once, until it answers again.
    return await patience.race(enterFrames(page, deadline), () => (page.markOverdue(), []));
  } catch (error) {
    return (error instanceof Failure ? undefined : unlessGone(error)) ?? [];
  }
}
