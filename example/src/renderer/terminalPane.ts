import { SCROLLBACK_LENGTH, type Output, type Terminal } from '../model';
import { call } from './call';
import { find, onSubmit } from './dom';

const output = find('#output');
const command = find<HTMLInputElement>('#command');

/** Within this many pixels of the bottom, the pane follows new output. */
const FOLLOW_MARGIN = 40;

let shownId: string | undefined;
/** Undefined while the scrollback is being fetched. It will hold whatever is pushed before it comes. */
let shownUpTo: number | undefined;

export function setUpTerminalPane(): void {
  window.api.on('terminal:output', append);
  onSubmit(find('#command-form'), () => {
    void call('send-text-to-terminal-by-id', { terminalId: shownId, text: command.value, submit: true });
    command.value = '';
  });
}

export async function renderTerminalPane(terminal: Terminal | undefined): Promise<void> {
  command.disabled = find<HTMLButtonElement>('#run').disabled = terminal?.status !== 'running';
  find('#draft').textContent = terminal?.draft ?? '';
  output.dataset.empty = terminal ? `${terminal.title} is ready.` : 'No terminal is open.';
  if (terminal?.id === shownId) return;

  shownId = terminal?.id;
  shownUpTo = undefined;
  output.textContent = '';
  const scrollback = terminal && (await call<Output>('terminal:getOutput', { terminalId: terminal.id }));
  if (!scrollback || scrollback.terminalId !== shownId) return;
  shownUpTo ??= 0;
  append(scrollback);
}

function append({ terminalId, text, end }: Output): void {
  if (terminalId !== shownId || shownUpTo === undefined || end <= shownUpTo) return;
  const isFollowing = output.scrollHeight - output.scrollTop - output.clientHeight < FOLLOW_MARGIN;
  output.textContent = (output.textContent + text.slice(shownUpTo - end)).slice(-SCROLLBACK_LENGTH);
  shownUpTo = end;
  if (isFollowing) output.scrollTop = output.scrollHeight;
}
