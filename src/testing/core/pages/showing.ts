import type { WebContents } from 'electron';
import { now } from '../../../shared/clock.js';
import { isVisible } from './placement.js';

/** A window that is first shown this close to the hiding of another has taken its place. */
const HAND_OVER_MS = 5000;

/** When a person could see a page. */
export class Showing {
  private firstShownAt?: number;
  private hiddenAt?: number;

  constructor(private readonly contents: WebContents) {}

  /** It stays true when the window is minimised or hidden to the tray. */
  readonly wasShown = (): boolean => {
    if (this.firstShownAt === undefined && !this.contents.isDestroyed() && isVisible(this.contents))
      this.firstShownAt = now();
    return this.firstShownAt !== undefined;
  };

  readonly noteHidden = (): void => void (this.hiddenAt = now());

  /** As a splash screen makes way for the main window. */
  madeWayFor(other: Showing): boolean {
    const { hiddenAt = NaN, firstShownAt = NaN } = this;
    const otherAt = other.firstShownAt ?? NaN;
    const isHandOver = otherAt > firstShownAt && Math.abs(otherAt - hiddenAt) < HAND_OVER_MS;
    return isHandOver && !isVisible(this.contents) && other.contents.getURL() !== this.contents.getURL();
  }
}
