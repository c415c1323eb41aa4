import type { State } from '../model';
import { find, onSubmit } from './dom';

const form = find<HTMLFormElement>('#hotkey-form');
let current: State['hotkeys'] = {};

export function setUpHotkeys(actions: Record<string, () => void>): void {
  onSubmit(form, () => window.api.send('save-hotkeys', Object.fromEntries(new FormData(form))));
  addEventListener('keydown', (event) => {
    const action = Object.entries(actions).find(([name]) => matches(current[name] ?? '', event))?.[1];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

export function renderHotkeys(hotkeys: State['hotkeys']): void {
  for (const input of form.querySelectorAll('input')) {
    if (hotkeys[input.name] !== current[input.name]) input.value = hotkeys[input.name] ?? '';
  }
  current = hotkeys;
}

function matches(hotkey: string, { key, ctrlKey, altKey, shiftKey, metaKey }: KeyboardEvent): boolean {
  const pressed = [ctrlKey && 'ctrl', altKey && 'alt', shiftKey && 'shift', metaKey && 'meta', key.toLowerCase()];
  const wanted = hotkey.toLowerCase().split(/\s*\+\s*/);
  return pressed.filter(Boolean).sort().join() === wanted.sort().join();
}
