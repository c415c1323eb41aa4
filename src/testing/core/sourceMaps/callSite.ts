import { stackAbove } from '../../../shared/stackAbove.js';

export interface Frame {
  /** A path or a URL, as V8 has it. */
  script: string;
  line: number;
  column: number;
}

/** The innermost frames of the code that made a call, without those of Node and Electron. */
export type CallSite = readonly Frame[];

const FRAMES_READ = 8;
const isBuiltIn = (script: string): boolean => script.startsWith('node:');

/** Where `callee`, which is running now, was called. */
export function callSiteOf(callee: (...args: never[]) => unknown): CallSite {
  const frames: Frame[] = [];
  for (const frame of stackAbove(callee, FRAMES_READ)) {
    const script = frame.getScriptNameOrSourceURL();
    if (!script) continue;
    // What lies beyond the module loader or an emitter did not make this call.
    if (isBuiltIn(script) && frames.length > 0) break;
    if (!isBuiltIn(script))
      frames.push({ script, line: frame.getLineNumber() ?? 1, column: frame.getColumnNumber() ?? 1 });
  }
  return frames;
}
