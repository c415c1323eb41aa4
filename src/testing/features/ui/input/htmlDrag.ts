// HTML drag and drop. The system would run it with the person's own mouse, so the protocol carries it instead.
import type { Protocol } from 'devtools-protocol';
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { advice, mention } from '../../../../shared/advice.js';
import { badOption, conflict, type Failure } from '../../../../shared/failure.js';
import type { Point } from '../inspector/aim.page.js';
import type { Frame } from '../scene/frame.js';
import { inWords, type Locator } from '../targets/locator.js';
import type { Spot } from '../targets/spot.js';
import { untilStill } from '../wake.js';
import { settle, type ActionAttempt } from './actionAttempt.js';
import { bitsOf, type Modifier } from './keys.js';

/** Copy, link and move, as a file manager offers them. */
const ANY_OPERATION = 1 | 2 | 16;
const MOTION_PATIENCE_MS = 300;
const TURNS_AT_REST = 2;

export class HtmlDrag {
  /** The page that it is over. */
  private over?: Frame;

  constructor(
    private readonly data: Protocol.Input.DragData,
    private readonly modifiers: Modifier[],
    /** The page that it has begun in, if any. */
    private readonly origin?: Frame,
  ) {}

  /** Takes over a drag that this page begins. */
  static intercept(top: Frame, modifiers: Modifier[]): { begun: Promise<HtmlDrag>; stop(): void } {
    const { session, post } = top.link;
    const { promise: begun, resolve } = Promise.withResolvers<HtmlDrag>();
    const begin = ({ data }: Protocol.Input.DragInterceptedEvent): void => resolve(new HtmlDrag(data, modifiers, top));
    session.on('Input.dragIntercepted', begin);
    post('Input.setInterceptDrags', { enabled: true });
    const stop = (): void => {
      session.off('Input.dragIntercepted', begin);
      post('Input.setInterceptDrags', { enabled: false });
    };
    return { begun, stop };
  }

  async moveTo(top: Frame, point: Point): Promise<void> {
    if (top !== this.over) await this.send((this.over = top), 'dragEnter', point);
    await this.send(top, 'dragOver', point);
  }

  /** `point` is in the page of `goal`. */
  async drop(goal: Frame, point: Point): Promise<void> {
    // A frame in another process hears of a drag only by its entering there.
    if (goal.link !== goal.top.link) this.over = undefined;
    await rest(goal, () => this.moveTo(goal.top, point));
    await this.send(goal.top, 'drop', point);
    if (goal.top !== this.origin) await this.cancel();
  }

  /** Ends it where it has begun. */
  async cancel(): Promise<void> {
    if (this.origin) await this.send(this.origin, 'dragCancel', { x: 0, y: 0 });
  }

  private async send(
    { link }: Frame,
    type: Protocol.Input.DispatchDragEventRequest['type'],
    point: Point,
  ): Promise<void> {
    await link.send('Input.dispatchDragEvent', { type, ...point, data: this.data, modifiers: bitsOf(this.modifiers) });
  }
}

/** An area for drops may appear only as the drag enters, and is then entered in turn. */
export async function rest(frame: Frame, stayPut: () => Promise<void>): Promise<void> {
  for (let turn = 0; turn < TURNS_AT_REST; turn++) {
    await stayPut();
    await makeRoom(frame);
  }
}

/** A list that is dragged over while its rows slide may misjudge where the mouse is. */
export async function makeRoom(frame: Frame): Promise<void> {
  await settle([frame]);
  await untilStill(frame, MOTION_PATIENCE_MS);
}

export function requireFiles(files: string[]): void {
  const relative = files.find((file) => !isAbsolute(file));
  if (relative !== undefined)
    throw badOption(
      `${JSON.stringify(relative)} is not an absolute path.`,
      'Give the whole path: the app does not know your folder.',
    );
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw badOption(`There is no file ${JSON.stringify(missing)}.`, 'Give the path of a file or a folder.');
}

export async function dropFiles(
  attempt: ActionAttempt,
  files: string[],
  to: Spot,
  modifiers: Modifier[],
): Promise<void> {
  const goal = await attempt.find(to);
  const { point } = await attempt.reach(goal, false);
  const dragged = new HtmlDrag({ items: [], files, dragOperationsMask: ANY_OPERATION }, modifiers);
  const gestures = await attempt.perform(() => dragged.drop(goal.element.frame, point));
  if (!gestures.some(({ hadDrop }) => hadDrop)) throw notDropped(goal.locator, 'the files');
}

export const notDropped = (goal: Locator | undefined, what: string): Failure =>
  conflict(
    'drop-refused',
    `The page got the drag, but ${goal ? inWords(goal) : 'the place where it ended'} did not take ${what}: no dragover listener there called preventDefault().`,
    advice`Aim at the area that takes drops. ${mention('GET /ui/snapshot')} shows how things stand.`,
  );
