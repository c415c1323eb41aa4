// Waits for what the page does in answer to input, for only as long as it shows that it has more to do.

const FRAME_MS = 16;

interface Marks {
  frame: number;
  timer: number;
}

let marks: Marks = { frame: 0, timer: 0 };
let hasChanged = false;
const observer = new MutationObserver(() => (hasChanged = true));

/** All worlds of a document draw on the same counters, so a gap between two ids means that the page has taken one. */
function takeMarks(): Marks {
  const taken = { frame: requestAnimationFrame(() => {}), timer: window.setTimeout(() => {}) };
  cancelAnimationFrame(taken.frame);
  clearTimeout(taken.timer);
  return taken;
}

function askedSinceLast(): Record<keyof Marks, boolean> {
  const before = marks;
  marks = takeMarks();
  return { frame: marks.frame > before.frame + 1, timer: marks.timer > before.timer + 1 };
}

/** Once the tasks that are queued have run, such as React's. A page that always has more gets the time of a frame. */
const queuedTasks = (): Promise<unknown> =>
  Promise.race([
    scheduler.postTask(() => {}, { priority: 'background' }),
    scheduler.postTask(() => {}, { priority: 'user-blocking', delay: FRAME_MS }),
  ]);

async function drawn(): Promise<void> {
  await new Promise((resolve) => (marks.frame = requestAnimationFrame(resolve)));
  await queuedTasks();
}

export function beginSettling(signal: AbortSignal): void {
  marks = takeMarks();
  hasChanged = false;
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  signal.addEventListener('abort', () => observer.disconnect());
}

/** One frame, and a second if the page has put something off. */
export async function settle(): Promise<void> {
  await drawn();
  const { frame, timer } = askedSinceLast();
  if (frame || timer) await drawn();
}

/** No frame at all if the page makes nothing of the mouse. What a canvas makes of it cannot be seen. */
export async function settleHover(): Promise<void> {
  await queuedTasks();
  if (askedSinceLast().frame || hasChanged || document.querySelector('canvas:hover')) await settle();
}
