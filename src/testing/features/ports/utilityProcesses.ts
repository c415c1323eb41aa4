import { utilityProcess, type UtilityProcess } from 'electron';
import { basename } from 'node:path';
import { peekOwn } from '../../../shared/values/peek.js';
import type { PostedMessage } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import { watchCalls, wrapEmit } from '../../core/listeners.js';
import type { MessagePorts } from './messagePorts.js';
import { notePosted } from './post.js';

/** A process goes by its `serviceName`, or else by the name of its script. */
export function tapUtilityProcesses(tap: IpcTap, ports: MessagePorts, onFork: () => void): void {
  const names = new WeakMap<UtilityProcess, string>();
  let isWatching = false;

  const note = (
    child: UtilityProcess,
    direction: PostedMessage['direction'],
    message: unknown,
    passed?: unknown,
  ): void => {
    const channel = names.get(child) ?? 'utility';
    ports.name(passed, { channel });
    notePosted(tap, { type: 'utility', direction, channel, peer: child.pid }, message);
  };

  watchCalls(utilityProcess, 'fork', {
    after(_self, [script, ...rest], result) {
      const child = result as UtilityProcess;
      const serviceName = rest.map((options) => peekOwn(options, 'serviceName')).find(Boolean);
      names.set(child, typeof serviceName === 'string' ? serviceName : basename(String(script)));
      onFork();
      wrapEmit(child, (name, [message], emit) => (name === 'message' && note(child, 'in', message), emit()));
      if (isWatching) return;
      isWatching = true;
      watchCalls(Object.getPrototypeOf(child) as UtilityProcess, 'postMessage', {
        after: (self, [message, passed]) => note(self, 'out', message, passed),
      });
    },
  });
}
