import { defineChannels } from 'electron-dev-harness/ipc';

export const channels = defineChannels({
  invoke: [
    'store:getState',
    'get-app-version',
    'terminal:create',
    'terminal:close',
    'terminal:activate',
    'terminal:getOutput',
    'send-text-to-terminal-by-id',
    'send-text-to-terminal',
    'store:sendText',
  ],
  send: ['save-hotkeys'],
  receive: ['store:changed', 'terminal:output'],
});

declare module 'electron-dev-harness/ipc' {
  interface Register {
    channels: typeof channels;
    category: 'terminal' | 'store' | 'settings' | 'app';
  }
}
