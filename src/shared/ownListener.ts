// The harness's listeners stand among the app's. What looks through those tells them by this mark. It runs in pages too.

const MARK = Symbol.for('electron-dev-harness.listener');

export const asOwnListener = <Listener extends object>(listener: Listener): Listener =>
  Object.assign(listener, { [MARK]: true });

export const isOwnListener = (listener: unknown): boolean => Object.hasOwn(Object(listener) as object, MARK);
