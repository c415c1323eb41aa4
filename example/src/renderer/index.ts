import type { State } from '../model';
import { call } from './call';
import { find } from './dom';
import { renderHotkeys, setUpHotkeys } from './hotkeys';
import { activeTab, setUpTabs } from './tabs';
import { renderTerminalList } from './terminalList';
import { renderTerminalPane, setUpTerminalPane } from './terminalPane';

const sync = { status: 'waiting', revision: -1, lastSyncedAt: null as string | null };

function render(state: State | undefined): void {
  if (!state || state.revision <= sync.revision) return;
  Object.assign(sync, { status: 'synced', revision: state.revision, lastSyncedAt: new Date().toISOString() });
  renderTerminalList(state);
  renderHotkeys(state.hotkeys);
  void renderTerminalPane(state.terminals.find(({ id }) => id === state.activeId));
}

const newTerminal = (): void => void call('terminal:create');

setUpTabs();
setUpTerminalPane();
setUpHotkeys({ newTerminal, toggle: () => find('#sidebar').toggleAttribute('hidden') });
find('#new-terminal').addEventListener('click', newTerminal);

window.api.on('store:changed', render);
void call<State>('store:getState').then(render);
void call<string>('get-app-version').then((version) => (find('#version').textContent = `Version ${version}`));

window.__devHarnessState = () => ({ sync, activeTab: activeTab() });
