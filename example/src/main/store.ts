import { EventEmitter } from 'node:events';
import type { State, Terminal } from '../model';

export class Store extends EventEmitter<{ changed: [State] }> {
  state: State = { revision: 0, terminals: [], activeId: null, hotkeys: { toggle: 'Ctrl+B', newTerminal: 'Ctrl+T' } };

  update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes, revision: this.state.revision + 1 };
    this.emit('changed', this.state);
  }

  updateTerminal(id: string, changes: Partial<Terminal>): void {
    this.update({
      terminals: this.state.terminals.map((terminal) => (terminal.id === id ? { ...terminal, ...changes } : terminal)),
    });
  }
}
