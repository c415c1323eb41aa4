import { defineMetadata } from 'electron-dev-harness/ipc';

// Channels that are registered with defineHandler describe themselves.
export const metadata = defineMetadata({
  'store:getState': {
    description: 'Read the whole store: the terminals with their ids, the active one and the hotkeys.',
    category: 'store',
  },
  'get-app-version': { description: "Read the app's version.", category: 'app' },
  'send-text-to-terminal': {
    description: 'Send text to the terminal at an index, and run it. Indexes shift when a terminal closes.',
    category: 'terminal',
    args: 'index: number, text: string',
    example: { args: [0, 'echo hello'] },
    prefer: 'send-text-to-terminal-by-id',
  },
  'store:sendText': {
    description: 'Send text to the terminal at an index in the store. Indexes shift when a terminal closes.',
    category: 'terminal',
    args: '{ index: number, text: string, submit?: boolean }',
    example: { index: 0, text: 'echo hello', submit: true },
    prefer: 'send-text-to-terminal-by-id',
  },
  'save-hotkeys': {
    description: 'Change hotkeys until the app quits. Those that are not named stay as they are.',
    category: 'settings',
    args: '{ toggle?: string, newTerminal?: string }',
    example: { toggle: 'Ctrl+K' },
  },
  'store:changed': { description: 'Pushes the whole store after each change.', category: 'store' },
  'terminal:output': {
    description: "Pushes new output of a terminal's shell.",
    category: 'terminal',
    args: '{ terminalId: string, text: string, end: number }',
  },
});
