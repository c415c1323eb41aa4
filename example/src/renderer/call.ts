import type { Channel, Envelope } from 'electron-dev-harness/ipc';
import { find } from './dom';

/** Invokes a channel. A failure is shown in the window, and gives undefined. */
export async function call<Data>(channel: Channel<'invoke'>, ...args: unknown[]): Promise<Data | undefined> {
  const reply = await window.api.invoke<Envelope<Data>>(channel, ...args);
  find('#problem').textContent = reply.ok ? '' : reply.detail;
  return reply.ok ? reply.data : undefined;
}
