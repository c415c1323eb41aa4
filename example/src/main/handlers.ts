import { app } from 'electron';
import { fail, ok, type Envelope } from 'electron-dev-harness/ipc';
import { defineHandler, instrumentedHandleEnvelope, instrumentedOn } from 'electron-dev-harness/main';
import { z } from 'zod';
import type { Terminal } from '../model';
import type { Coordinator } from './coordinator';
import { log } from './log';
import type { Store } from './store';

const byId = z.object({ terminalId: z.string() });
const byIndex = z.object({ index: z.int().min(0), text: z.string(), submit: z.boolean().default(false) });
const hotkeys = z.record(z.string(), z.string());

export function registerHandlers(store: Store, coordinator: Coordinator): void {
  const withTerminal = (which: string | number, act: (terminal: Terminal) => Envelope): Envelope => {
    const terminal = store.state.terminals.find(({ id }, index) => which === id || which === index);
    if (terminal) return act(terminal);
    return fail('NOT_FOUND', `There is no terminal ${JSON.stringify(which)}.`, {
      recovery: 'Take an id from store:getState, or make a terminal with terminal:create.',
      data: { terminalIds: store.state.terminals.map(({ id }) => id) },
    });
  };

  const sendText = (which: string | number, text: string, submit: boolean): Envelope =>
    withTerminal(which, (terminal) => {
      if (terminal.status === 'exited') {
        return fail('CONFLICT', `The shell of ${terminal.id} has exited.`, {
          recovery: 'Make a new one with terminal:create.',
        });
      }
      coordinator.sendText(terminal, text, submit);
      return ok({ terminalId: terminal.id, submitted: submit });
    });

  const sendTextByIndex = (input: unknown): Envelope => {
    const { data, error } = byIndex.safeParse(input);
    return data ? sendText(data.index, data.text, data.submit) : fail('VALIDATION', z.prettifyError(error));
  };

  // Described in channelMetadata.ts.
  instrumentedHandleEnvelope('store:getState', () => store.state);
  instrumentedHandleEnvelope('get-app-version', () => app.getVersion());
  instrumentedHandleEnvelope('send-text-to-terminal', (_event, index, text) =>
    sendTextByIndex({ index, text, submit: true }),
  );
  instrumentedHandleEnvelope('store:sendText', (_event, input) => sendTextByIndex(input));
  instrumentedOn('save-hotkeys', (_event, changes) => {
    store.update({ hotkeys: { ...store.state.hotkeys, ...hotkeys.parse(changes) } });
    log.info({ hotkeys: store.state.hotkeys }, 'hotkeys saved');
  });

  defineHandler({
    channel: 'send-text-to-terminal-by-id',
    description: 'Send text to a terminal by its id, and with submit run it.',
    category: 'terminal',
    input: byId.extend({ text: z.string(), submit: z.boolean().default(false) }),
    example: { terminalId: 'term-1', text: 'echo $((6*7))', submit: true },
    handler: (_event, { terminalId, text, submit }) => sendText(terminalId, text, submit),
  });
  defineHandler({
    channel: 'terminal:create',
    description: 'Start a new terminal and make it the active one.',
    category: 'terminal',
    input: z.object({ title: z.string().min(1).optional() }),
    example: { title: 'Build' },
    handler: (_event, { title }) => coordinator.create(title),
  });
  defineHandler({
    channel: 'terminal:close',
    description: 'Close a terminal, and end its shell and what runs in it.',
    category: 'terminal',
    input: byId,
    handler: (_event, { terminalId }) =>
      withTerminal(terminalId, (terminal) => {
        coordinator.close(terminal);
        return ok({ terminalId });
      }),
  });
  defineHandler({
    channel: 'terminal:activate',
    description: 'Bring a terminal to the front.',
    category: 'terminal',
    input: byId,
    handler: (_event, { terminalId }) =>
      withTerminal(terminalId, ({ id }) => {
        store.update({ activeId: id });
        return ok({ terminalId });
      }),
  });
  defineHandler({
    channel: 'terminal:getOutput',
    description: "Read a terminal's scrollback.",
    category: 'terminal',
    input: byId,
    example: { terminalId: 'term-1' },
    handler: (_event, { terminalId }) => withTerminal(terminalId, (terminal) => ok(coordinator.outputOf(terminal))),
  });
}
