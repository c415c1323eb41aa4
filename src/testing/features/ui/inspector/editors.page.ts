// Terminals and editors that take keys in a hidden field, and draw the text themselves.
import { editorAround } from './controls.page.js';

const LINE = '.xterm-rows > div, .view-line, .CodeMirror-line, .ace_line';

/** Those in view, which it keeps from screen readers. None if they are drawn on a canvas. */
export function drawnLines(field: Element): string {
  return Array.from(editorAround(field)?.querySelectorAll(LINE) ?? [])
    .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    .map(({ textContent }) => textContent.replaceAll('\xa0', ' ').replaceAll('\u200b', '').trimEnd())
    .join('\n')
    .trimEnd();
}

/** Typed text would be indented and its brackets closed. The event is made here, so the clipboard stays as it is. */
export function paste(field: Element, text: string): void {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}
