import type { PostedMessage } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';

type Route = Omit<PostedMessage, 'args' | 'procedure' | 'scope'>;

/** Tells the tap of one message. What comes in has no request id, so only what goes out can be put down to a request. */
export function notePosted(tap: IpcTap, route: Route, message: unknown): void {
  const scope = route.direction === 'out' ? tap.requests.current('adopted') : undefined;
  tap.emit('posted', { ...route, args: [message], procedure: tap.procedures.nameInMessage(message), scope });
}
