/** The harness's listeners must not bring on Node's warning of a leak in the app. A limit of 0 is no limit. */
export function makeRoomForListeners(
  emitter: Pick<NodeJS.EventEmitter, 'getMaxListeners' | 'setMaxListeners'>,
  count: number,
): void {
  emitter.setMaxListeners(emitter.getMaxListeners() && emitter.getMaxListeners() + count);
}
