// Chromium copies by itself for `execCommand`, a key or a menu's role, after an event in which the page may step in.

const later = setTimeout;

/** Undefined if Chromium will copy nothing. */
function selectedText(isCut: boolean): string | undefined {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (focused?.matches('input[type=password]') || (isCut && !focused?.matches(':read-write'))) return undefined;
  const selection = getSelection();
  return selection?.type === 'Range' ? selection.toString() : undefined;
}

export function watchCopies(copied: (op: string, text?: string) => void): void {
  const follow = (event: ClipboardEvent): void => {
    if (!event.isTrusted) return;
    const { type, clipboardData: data } = event;
    const listening = new AbortController();
    const afterPage = ({ currentTarget }: Event): void => {
      if (currentTarget !== window && !event.cancelBubble) return;
      listening.abort();
      const text = event.defaultPrevented ? data?.getData('text/plain') : selectedText(type === 'cut');
      if (event.defaultPrevented ? data?.types.length : text !== undefined) copied(type, text || undefined);
    };
    // Each comes after the page's own listeners there, any of which may end the event's way.
    for (const target of event.composedPath()) target.addEventListener(type, afterPage, { signal: listening.signal });
    later(() => listening.abort());
  };
  addEventListener('copy', follow, true);
  addEventListener('cut', follow, true);
}
