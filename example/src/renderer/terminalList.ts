import type { State, Terminal } from '../model';
import { call } from './call';
import { find } from './dom';

const list = find('#terminal-list');

/** Keeps the items that stay, so that a change does not take the keyboard focus. */
export function renderTerminalList({ terminals, activeId }: State): void {
  const items = new Map(Array.from(list.querySelectorAll('li'), (item) => [item.dataset.id, item]));
  for (const terminal of terminals) {
    const item = items.get(terminal.id) ?? list.appendChild(createItem(terminal));
    items.delete(terminal.id);
    item.classList.toggle('active', terminal.id === activeId);
    item.classList.toggle('exited', terminal.status === 'exited');
    find('.select', item).ariaCurrent = String(terminal.id === activeId);
  }
  for (const closed of items.values()) closed.remove();
}

function createItem({ id, title }: Terminal): HTMLLIElement {
  const item = find<HTMLLIElement>(
    'li',
    document.importNode(find<HTMLTemplateElement>('#terminal-item').content, true),
  );
  item.dataset.id = id;
  find('.title', item).textContent = title;
  find('.id', item).textContent = id;
  find('.close', item).ariaLabel = `Close ${title}`;
  find('.select', item).addEventListener('click', () => void call('terminal:activate', { terminalId: id }));
  find('.close', item).addEventListener('click', () => void call('terminal:close', { terminalId: id }));
  return item;
}
