import type { Point } from '../inspector/aim.page.js';
import type { Frame } from '../scene/frame.js';
import { settle } from './actionAttempt.js';
import { HtmlDrag, makeRoom, rest } from './htmlDrag.js';
import type { Modifier } from './keys.js';
import { letGo } from './letGo.js';
import { dragMouse } from './mouse.js';
import { interrupted } from './reach.js';

/** The mouse, from the press to the release. */
export class DragPointer {
  html?: HtmlDrag;
  hasArrived = false;
  private isDown = false;
  private intercepted?: ReturnType<typeof HtmlDrag.intercept>;

  constructor(
    private readonly top: Frame,
    private readonly source: Frame,
    public at: Point,
    private readonly modifiers: Modifier[],
  ) {}

  /** False if the press has missed, and was kept from the page. */
  async press(): Promise<boolean> {
    this.intercepted = HtmlDrag.intercept(this.top, this.modifiers);
    this.isDown = true;
    await dragMouse(this.top, 'mousePressed', this.at, this.modifiers);
    await settle([this.source]);
    const { missed, hadPress } = await this.source.call('gesture');
    return !missed && hadPress === true;
  }

  async moveTo(point: Point): Promise<void> {
    this.at = point;
    await (this.html ? this.html.moveTo(this.top, point) : dragMouse(this.top, 'mouseMoved', point, this.modifiers));
    await makeRoom(this.source);
    if (this.html || !this.intercepted || !(await this.source.call('gesture')).isDragging) return;
    this.html = await this.top.link.deadline.enforce(this.intercepted.begun, () =>
      interrupted('The page began a drag, and Chromium did not hand it over.'),
    );
  }

  /** `point` is in the page of `goal`. */
  async release(goal: Frame, point: Point): Promise<void> {
    this.hasArrived = true;
    if (this.html) await this.html.drop(goal, point);
    else {
      await rest(this.source, () => dragMouse(this.top, 'mouseMoved', this.at, this.modifiers));
      await dragMouse(this.top, 'mouseReleased', this.at, this.modifiers);
    }
    this.isDown = false;
  }

  /** However the drag has ended, the page must not be left in the middle of it. */
  async end(): Promise<void> {
    this.intercepted?.stop();
    if (!this.isDown) return;
    await letGo(
      this.top.page,
      () => this.html?.cancel() ?? dragMouse(this.top, 'mouseReleased', this.at, this.modifiers),
    );
  }
}
