import { advice, byCaller } from '../../../../shared/advice.js';
import { invalid } from '../../../../shared/failure.js';
import { clip } from '../../../../shared/values/json.js';
import type { Frame, Handle } from '../scene/frame.js';
import type { Scene } from '../scene/scene.js';

/** `>>>`, outside quotes. */
const STEP = /(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|(?!>>>).)+/gs;

export const stepsOf = (selector: string): string[] =>
  (selector.match(STEP) ?? []).map((step, index) => (index > 0 ? step.replace(/^>+/, '') : step));

/** The page's own document comes first, so that a plain selector means what it would mean there. */
export async function bySelector(scene: Scene, selector: string, isEverywhere: boolean): Promise<Handle[]> {
  const [first = '', ...steps] = stepsOf(selector);
  const stepInto = (host: Handle, step: string): Promise<Handle[]> => {
    const inner = scene.frameIn(host);
    return inner ? query(inner, step) : query(host.frame, step, host);
  };
  const from = async (frames: Frame[]): Promise<Handle[]> => {
    let found = (await Promise.all(frames.map((frame) => query(frame, first)))).flat();
    for (const step of steps) found = (await Promise.all(found.map((host) => stepInto(host, step)))).flat();
    return found;
  };
  const own = await from(scene.frames.slice(0, 1));
  return own.length > 0 && !isEverywhere ? own : [...own, ...(await from(scene.frames.slice(1)))];
}

async function query(frame: Frame, step: string, host?: Handle): Promise<Handle[]> {
  const found = await frame.call('query', step, host);
  if (typeof found !== 'string') return found;
  throw invalid(
    'bad-selector',
    `${JSON.stringify(clip(step.trim(), 200))} is not a CSS selector.`,
    advice`Use plain CSS, with >>> to step into a shadow root or a frame. To go by text, add hasText.${byCaller(' In a URL, write # as %23.', '')}`,
  );
}
