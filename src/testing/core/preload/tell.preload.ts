import { ipcRenderer } from 'electron';
import { OWN_CHANNEL, type PreloadMessage } from './preloadProtocol.js';

const { apply } = Reflect;
const { postMessage } = ipcRenderer;

export function tell(message: PreloadMessage): void {
  apply(postMessage, ipcRenderer, [OWN_CHANNEL, message]);
}
