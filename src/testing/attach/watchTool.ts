// In a plain Node process of the command, such as npm or a dev server: notes what `run` cannot see from outside.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { isMainThread } from 'node:worker_threads';
import { addNote, endingOf, streamIdOf, type RunOrders } from '../../shared/run/runProtocol.js';

export function watchTool(orders: RunOrders): void {
  // Only its parent learns how a process has ended.
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once('exit', (code, signal) => {
      if (child.pid && /electron/i.test(child.spawnfile))
        addNote(orders, { kind: 'exit', pid: child.pid, ending: endingOf(code, signal) });
    });
  });
  // A worker's output passes through its main thread.
  if (!orders.terminal || !isMainThread) return;
  if (orders.terminal.includes(streamIdOf(1))) copyOutput('stdout', orders);
  if (orders.terminal.includes(streamIdOf(2))) copyOutput('stderr', orders);
}

/** From its first use, since to open a stream changes the mode of its descriptor. */
function copyOutput(name: 'stdout' | 'stderr', orders: RunOrders): void {
  const original = Object.getOwnPropertyDescriptor(process, name);
  if (!original?.get) return;
  const get = (): NodeJS.WriteStream => {
    Object.defineProperty(process, name, original);
    const stream = process[name];
    const { write } = stream;
    stream.write = (...args: unknown[]) => {
      const result = Reflect.apply(write, stream, args) as boolean;
      addNote(orders, { kind: 'output', text: Buffer.from(args[0] as string).toString() });
      return result;
    };
    return stream;
  };
  Object.defineProperty(process, name, { ...original, get });
}
