import { find } from './dom';

const buttons = document.querySelectorAll<HTMLElement>('.tab-btn');

export const activeTab = (): string | undefined => find('.tab-btn.active').dataset.tab;

export function setUpTabs(): void {
  for (const button of buttons) button.addEventListener('click', () => show(button));
}

function show(chosen: HTMLElement): void {
  for (const button of buttons) {
    button.classList.toggle('active', button === chosen);
    button.ariaSelected = String(button === chosen);
    find(`[data-panel="${button.dataset.tab}"]`).hidden = button !== chosen;
  }
}
