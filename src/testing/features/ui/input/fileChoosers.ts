import type { Protocol } from 'devtools-protocol';
import { messageOf } from '../../../../ipc/envelope.js';
import { advice, mention } from '../../../../shared/advice.js';
import type { Core } from '../../../core/feature.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import { cannotAnswer } from '../../dialogs/openDialogs.js';
import { dialogsFeature } from '../../dialogs/setup.js';
import type { Frame, Link } from '../scene/frame.js';

const NO_HANDLES = cannotAnswer(
  'The page has opened a File System Access picker, such as showOpenFilePicker(), which can only be cancelled from outside.',
  advice`The page got an AbortError. Have a person pick the file, or call what the page does with it by ${mention('POST /test/execute')}.`,
);

type Listener = (opened: Protocol.Page.FileChooserOpenedEvent) => void;

/** For the time of an action, a page's own file picker is served as `showOpenDialog` is. */
export class FileChoosers {
  private readonly listeners: Map<Link, Listener>;
  private readonly choices: Promise<unknown>[] = [];

  constructor(
    private readonly core: Core,
    private readonly scope: RequestScope,
    frames: Frame[],
  ) {
    this.listeners = new Map(frames.map(({ link }) => [link, (opened) => this.choose(link, opened)]));
  }

  intercept(): Promise<unknown> {
    const sent = [...this.listeners].flatMap(([{ session, send, page }, listener]) => {
      if (session === page.devtools) page.devtools.pageDomainUsers.add(this);
      session.on('Page.fileChooserOpened', listener);
      return [send('Page.enable', {}), send('Page.setInterceptFileChooserDialog', { enabled: true })];
    });
    return Promise.all(sent);
  }

  served(): Promise<unknown> {
    return Promise.all(this.choices);
  }

  stop(): void {
    for (const [{ session, post, page }, listener] of this.listeners) {
      session.off('Page.fileChooserOpened', listener);
      post('Page.setInterceptFileChooserDialog', { enabled: false });
      if (session === page.devtools) page.devtools.releasePageDomain(this);
      else post('Page.disable');
    }
  }

  private choose({ send }: Link, { backendNodeId }: Protocol.Page.FileChooserOpenedEvent): void {
    const { scope } = this;
    const dialogs = this.core.get(dialogsFeature);
    const options = { title: "The page's file picker" };
    if (!backendNodeId) return dialogs.cancel(scope, 'showOpenDialog', options, NO_HANDLES);
    const { filePaths: files } = dialogs.answer(scope, 'showOpenDialog', options) as { filePaths: string[] };
    if (files.length === 0) return;
    const noteRefusal = (error: unknown): unknown =>
      (scope.failure ??= cannotAnswer(
        `The page's file field did not take the files: ${messageOf(error)}`,
        'Check the paths, and try again.',
      ));
    this.choices.push(send('DOM.setFileInputFiles', { backendNodeId, files }).catch(noteRefusal));
  }
}
