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

/** Where `callee`, which is running now, was called. It reads V8's own frames, however the app formats its stacks. */
export function callSiteOf(callee: (...args: never[]) => unknown): CallSite {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  // `Reflect.set`, since an app may have frozen these.
  Reflect.set(Error, 'prepareStackTrace', (_error: Error, stack: NodeJS.CallSite[]) => stack);
  Reflect.set(Error, 'stackTraceLimit', FRAMES_READ);
  Error.captureStackTrace(holder, callee);
  const { stack } = holder;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);

  const frames: Frame[] = [];
  for (const frame of Array.isArray(stack) ? stack : []) {
    const script = frame.getScriptNameOrSourceURL();
    if (!script) continue;
    // What lies beyond the module loader or an emitter did not make this call.
    if (isBuiltIn(script) && frames.length > 0) break;
    if (!isBuiltIn(script))
      frames.push({ script, line: frame.getLineNumber() ?? 1, column: frame.getColumnNumber() ?? 1 });
  }
  return frames;
}
