import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { SCROLLBACK_LENGTH, type Output, type Terminal } from '../model';
import { log } from './log';
import { startShell, type Shell } from './shell';
import type { Store } from './store';

/** A chatty command is pushed in batches, so that it cannot swamp the page. */
const PUSH_EVERY_MS = 16;

interface Session {
  shell: Shell;
  commands: number;
  scrollback: string;
  end: number;
  pushedUpTo: number;
  pushTimer?: NodeJS.Timeout;
}

/** Keeps the store's terminals and their shells in step. */
export class Coordinator extends EventEmitter<{ output: [Output] }> {
  private readonly sessions = new Map<string, Session>();
  private created = 0;

  constructor(private readonly store: Store) {
    super();
  }

  create(title?: string): Terminal {
    const id = `term-${++this.created}`;
    const shell = startShell(
      (text) => this.append(id, stripVTControlCharacters(text)),
      (status) => this.exited(id, status),
    );
    this.sessions.set(id, { shell, commands: 0, scrollback: '', end: 0, pushedUpTo: 0 });
    const terminal: Terminal = { id, title: title ?? `Terminal ${this.created}`, status: 'running', draft: '' };
    this.store.update({ terminals: [...this.store.state.terminals, terminal], activeId: id });
    log.info({ terminalId: id, shellPid: shell.pid }, 'terminal created');
    return terminal;
  }

  close({ id }: Terminal): void {
    this.sessions.get(id)?.shell.kill();
    this.sessions.delete(id);
    const terminals = this.store.state.terminals.filter((terminal) => terminal.id !== id);
    const { activeId } = this.store.state;
    this.store.update({ terminals, activeId: activeId === id ? (terminals.at(-1)?.id ?? null) : activeId });
    log.info({ terminalId: id }, 'terminal closed');
  }

  closeAll(): void {
    for (const { shell } of this.sessions.values()) shell.kill();
  }

  /** Adds text to a terminal's line, brings the terminal to the front, and with `submit` runs the line. */
  sendText({ id, draft }: Terminal, text: string, submit: boolean): void {
    const line = draft + text;
    const session = this.sessions.get(id);
    this.store.updateTerminal(id, { draft: submit ? '' : line });
    if (this.store.state.activeId !== id) this.store.update({ activeId: id });
    if (submit && session) {
      session.commands++;
      this.append(id, `$ ${line}\n`);
      session.shell.run(line);
    }
    log.info({ terminalId: id, length: text.length, submit }, 'text sent');
  }

  outputOf({ id }: Terminal): Output {
    const { scrollback = '', end = 0 } = this.sessions.get(id) ?? {};
    return { terminalId: id, text: scrollback, end };
  }

  snapshot(): object {
    return {
      created: this.created,
      shells: Array.from(this.sessions, ([terminalId, { shell, commands, end }]) => ({
        terminalId,
        pid: shell.pid,
        commands,
        outputLength: end,
      })),
    };
  }

  private append(terminalId: string, text: string): void {
    const session = this.sessions.get(terminalId);
    if (!session || !text) return;
    session.scrollback = (session.scrollback + text).slice(-SCROLLBACK_LENGTH);
    session.end += text.length;
    session.pushTimer ??= setTimeout(() => {
      const { scrollback, end, pushedUpTo } = session;
      Object.assign(session, { pushTimer: undefined, pushedUpTo: end });
      this.emit('output', { terminalId, text: scrollback.slice(pushedUpTo - end), end });
    }, PUSH_EVERY_MS);
  }

  private exited(id: string, status: string): void {
    if (!this.sessions.has(id)) return;
    this.append(id, `[shell exited: ${status}]\n`);
    this.store.updateTerminal(id, { status: 'exited' });
    log.warn({ terminalId: id, status }, 'shell exited');
  }
}
