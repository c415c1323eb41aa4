// Tells the main process what password fields hold, ahead of any message that could carry it, so that it can be masked.
import { beforeEachCall, tell } from './ipcRenderer.preload.js';
import { WORK_EVENT } from './preloadProtocol.js';

/** When a field may have come into use. The window's `blur` comes as the focus goes into a frame. */
const OCCASIONS = ['DOMContentLoaded', 'click', 'submit', 'blur', WORK_EVENT];

/** One stays here when "Show password" changes its type. */
let fields: { field: HTMLInputElement; told: string }[] = [];

function notice(target: EventTarget | undefined): void {
  const field = target as HTMLInputElement | undefined;
  if (field?.localName !== 'input' || field.type !== 'password') return;
  if (!fields.some((known) => known.field === field)) fields.push({ field, told: '' });
}

function tellChanges(): void {
  if (fields.length === 0) return;
  for (const known of fields) {
    const { value } = known.field;
    if (value !== known.told) tell({ kind: 'password', value: (known.told = value) });
  }
  fields = fields.filter(({ field }) => field.isConnected);
}

function hearField(event: Event): void {
  notice(event.composedPath()[0]);
  tellChanges();
}

function lookIn(view: Window): void {
  try {
    for (const type of OCCASIONS) view.addEventListener(type, lookAround, true);
    for (const type of ['focusin', 'input']) view.addEventListener(type, hearField, true);
    for (const input of view.document.getElementsByTagName('input')) notice(input);
    for (let index = 0; view[index]; index++) lookIn(view[index] as Window);
  } catch {
    // A frame of another origin.
  }
}

function lookAround(): void {
  lookIn(window);
  tellChanges();
}

export function watchPasswords(): void {
  lookAround();
  beforeEachCall(['invoke', 'send', 'sendSync', 'postMessage'], () => tellChanges());
}
