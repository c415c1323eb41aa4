// Where a page that has left a request unanswered is stuck.
import { app } from 'electron';
import { sentences } from '../../../shared/advice.js';
import { Deadline } from '../../../shared/deadline.js';
import type { Failure } from '../../../shared/failure.js';
import { ANONYMOUS } from '../../../shared/scriptNames.js';
import { formatFrames, isNamedLikeSource, type StackFrame } from '../../../shared/stacks.js';
import type { Page } from '../../core/pages/page.js';
import { pageTarget, type Frames, type PageTarget } from '../../core/debugger/pageTarget.js';

// Together these stay within the second that a reply may take after its deadline.
const PAUSE_MS = 300;
const MAPPING_MS = 200;
const MAX_FRAMES_READ = 30;
const MAX_FRAMES = 5;

export async function explainHang(page: Page, failure: Failure): Promise<Failure> {
  const because = (cause: string, stack?: string[]): Failure =>
    failure.with({ detail: sentences(failure.reply.detail, cause), data: stack && { stack } });

  const target = pageTarget(page);
  let frames = target.pausedAt;
  const { canPause } = target;
  if (!frames && canPause) await target.pause((found) => (frames = found), new Deadline(PAUSE_MS));
  if (frames) {
    const stack = await describe(target, frames);
    return because(`Window ${page.id} is ${target.pausedAt ? 'paused in a debugger' : 'busy'} in ${stack[0]}.`, stack);
  }
  if (target.isEnabled) return because(`Window ${page.id} is still busy.`);
  target.enable().catch(() => {});
  return because(`Window ${page.id} is still busy. If that recurs within a minute, the reply will say where.`);
}

async function describe(target: PageTarget, frames: Frames): Promise<string[]> {
  const deadline = new Deadline(MAPPING_MS);
  const located = frames.slice(0, MAX_FRAMES_READ).map(async ({ functionName, location }): Promise<StackFrame> => {
    const script = target.scripts.get(location.scriptId);
    const raw = { name: functionName, path: script?.path ?? ANONYMOUS, line: location.lineNumber + 1 };
    if (!script) return raw;
    const place = await deadline.wait(script.placeOf(location));
    // Only a place from a map has a column.
    const isGenerated = place?.column === undefined && isNamedLikeSource(raw.path);
    return { ...raw, ...place, column: undefined, isGenerated };
  });
  return formatFrames(await Promise.all(located), app.getAppPath()).slice(0, MAX_FRAMES);
}
