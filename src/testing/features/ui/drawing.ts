import type { BaseWindow, WebContents } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { showUnseen } from './showUnseen.js';

const ONE_PIXEL = { x: 0, y: 0, width: 1, height: 1 };
const FRAME_MS = 16;
const DRAW_PATIENCE_MS = 250;
/** It seldom needs showing, and that cannot be wholly undone, so a slow frame must not bring it on. */
const MINIMISED_PATIENCE_MS = 1500;
const GIVE_UP_MS = 1500;

export interface Drawing {
  /** The first frame has been drawn, or none can be. */
  started: Promise<void>;
  stop(): Promise<void>;
}

/**
 * A window that is not on the screen draws only for a picture, and Chromium gives a page whose frames go undrawn one a
 * second. So this takes tiny pictures, one after another.
 */
export function keepDrawing(contents: WebContents, window: BaseWindow): Drawing {
  let isWanted = true;
  const started = drawOnce(contents, window);
  const running = (async () => {
    for (let canDraw = await started; canDraw && isWanted; canDraw = isWanted && (await drawOnce(contents, window))) {
      await delay(FRAME_MS);
    }
  })();
  return {
    started: started.then(() => {}),
    stop() {
      isWanted = false;
      return running;
    },
  };
}

async function drawOnce(contents: WebContents, window: BaseWindow): Promise<boolean> {
  if (contents.isDestroyed()) return false;
  const answered = contents.capturePage(ONE_PIXEL, { stayHidden: true }).then(
    () => true,
    () => true,
  );
  const within = (ms: number): Promise<boolean> => Promise.race([answered, delay(ms, false)]);
  const isMinimized = !window.isDestroyed() && window.isMinimized();
  if (await within(isMinimized ? MINIMISED_PATIENCE_MS : DRAW_PATIENCE_MS)) return true;
  // A hidden window's display takes in no new surface, and a page gets one by loading, resizing or lying idle.
  const putBack = showUnseen(window);
  const hasDrawn = await within(GIVE_UP_MS);
  await putBack?.();
  return hasDrawn;
}
