// Chromium opens a download's save dialog by itself, unless the app names the file.
import type { DownloadItem, Event, Session, WebContents } from 'electron';
import { once } from 'node:events';
import { watchCalls, wrapEmit } from '../../core/listeners.js';
import type { Requests } from '../../core/requests/requests.js';
import type { Dialogs } from './dialogs.js';
import type { Navigations } from './navigations.js';

export function followDownloads(
  requests: Requests,
  navigations: Navigations,
  dialogs: Dialogs,
): (contents: WebContents) => void {
  const followed = new WeakSet<object>();
  const isNew = (object: object): boolean => !followed.has(object) && Boolean(followed.add(object));

  const onDownload = (event: Event, item: DownloadItem, emit: () => boolean): boolean => {
    const scope = navigations.requestFor(item.getURLChain()[0] ?? '', true);
    const wasHeard = requests.within(scope, emit);
    if (event.defaultPrevented || isSettled(item)) return wasHeard;
    const options = { title: 'A download', defaultPath: item.getFilename() };
    if (!scope) {
      dialogs.noteOpen('showSaveDialog', options, untilSettled(item));
      return wasHeard;
    }
    const { filePath, canceled } = dialogs.answer(scope, 'showSaveDialog', options) as Electron.SaveDialogReturnValue;
    if (filePath && !canceled) item.setSavePath(filePath);
    else item.cancel();
    return wasHeard;
  };

  const follow = (session: Session): void => {
    // Newer versions skip `emit` for an event that has no listener.
    session.on('will-download', () => {});
    wrapEmit(session, (name, [event, item], emit) =>
      name === 'will-download' ? onDownload(event as Event, item as DownloadItem, emit) : emit(),
    );
  };

  return (contents) => {
    if (isNew(contents.session)) follow(contents.session);
    for (const prototype of [contents, contents.session].map(Object.getPrototypeOf).filter(isNew)) {
      watchCalls(prototype as object, 'downloadURL', {
        before: (_self, [url]) => navigations.expect(requests.current('traced'), String(url), true),
      });
    }
  };
}

const isSettled = (item: DownloadItem): boolean => item.getSavePath() !== '' || item.getState() !== 'progressing';

function untilSettled(item: DownloadItem): Promise<unknown> {
  const hasPath = new Promise<void>((resolve) => item.on('updated', () => isSettled(item) && resolve()));
  return Promise.race([hasPath, once(item, 'done')]);
}
