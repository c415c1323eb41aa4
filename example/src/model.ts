export interface Terminal {
  id: string;
  title: string;
  status: 'running' | 'exited';
  /** Text that was sent but not submitted. */
  draft: string;
}

export interface State {
  /** Goes up with each change, so that a page can tell whether it is in sync. */
  revision: number;
  terminals: Terminal[];
  activeId: string | null;
  hotkeys: Record<string, string>;
}

export interface Output {
  terminalId: string;
  text: string;
  /** How many characters the terminal has put out, up to the end of `text`. */
  end: number;
}

export const SCROLLBACK_LENGTH = 100_000;
