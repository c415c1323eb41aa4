/** The frames of those who have called `callee`, which is running now. They are V8's own, however the app formats stacks. */
export function stackAbove(callee: (...args: never[]) => unknown, limit: number): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  // `Reflect.set`, since an app may have frozen these.
  Reflect.set(Error, 'prepareStackTrace', (_error: Error, stack: NodeJS.CallSite[]) => stack);
  Reflect.set(Error, 'stackTraceLimit', limit);
  Error.captureStackTrace(holder, callee);
  const { stack } = holder;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return Array.isArray(stack) ? stack : [];
}
