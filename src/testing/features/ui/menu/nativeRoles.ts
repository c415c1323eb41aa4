// On macOS the system performs most roles, and an item's `click()` does nothing for them.
import { app, Menu, type BaseWindow, type WebContents } from 'electron';
import { advice, mention } from '../../../../shared/advice.js';
import { conflict } from '../../../../shared/failure.js';

export interface RoleTarget {
  window?: BaseWindow;
  contents?: WebContents;
}

type Performer = (target: RoleTarget) => void;

function need<Part>(part: Part | undefined): Part {
  if (part) return part;
  throw conflict('no-window', 'That item acts on a window, and the app has none.', 'Open a window first.');
}

const onPage =
  (method: 'undo' | 'redo' | 'cut' | 'copy' | 'paste' | 'pasteAndMatchStyle' | 'delete' | 'selectAll'): Performer =>
  ({ contents }) =>
    need(contents)[method]();

const onWindow =
  (perform: (window: BaseWindow) => unknown): Performer =>
  ({ window }) =>
    perform(need(window));

const onApp = (selector: string) => (): void => Menu.sendActionToFirstResponder(selector);

/** Electron has no method for these, and the system hands them to the window that has the focus. */
const onFocusedText = (selector: string): Performer =>
  onWindow((window) => {
    if (window.isFocused()) return Menu.sendActionToFirstResponder(selector);
    throw conflict(
      'no-focus',
      'macOS performs that item only in the window that has the focus.',
      advice`Give it the focus with ${mention('POST /control/focus')}, then click the item again.`,
    );
  });

const MAC_ROLES = new Map<string, Performer>(
  Object.entries({
    about: () => app.showAboutPanel(),
    quit: () => app.quit(),
    hide: () => app.hide(),
    clearrecentdocuments: () => app.clearRecentDocuments(),
    hideothers: onApp('hideOtherApplications:'),
    unhide: onApp('unhideAllApplications:'),
    front: onApp('arrangeInFront:'),
    undo: onPage('undo'),
    redo: onPage('redo'),
    cut: onPage('cut'),
    copy: onPage('copy'),
    paste: onPage('paste'),
    pasteandmatchstyle: onPage('pasteAndMatchStyle'),
    delete: onPage('delete'),
    selectall: onPage('selectAll'),
    close: onWindow((window) => window.close()),
    minimize: onWindow((window) => window.minimize()),
    zoom: onWindow((window) => (window.isMaximized() ? window.unmaximize() : window.maximize())),
    togglefullscreen: onWindow((window) => window.setFullScreen(!window.isFullScreen())),
    toggletabbar: onWindow((window) => window.toggleTabBar()),
    selectnexttab: onWindow((window) => window.selectNextTab()),
    selectprevioustab: onWindow((window) => window.selectPreviousTab()),
    showalltabs: onWindow((window) => window.showAllTabs()),
    mergeallwindows: onWindow((window) => window.mergeAllWindows()),
    movetabtonewwindow: onWindow((window) => window.moveTabToNewWindow()),
    showsubstitutions: onFocusedText('orderFrontSubstitutionsPanel:'),
    togglesmartquotes: onFocusedText('toggleAutomaticQuoteSubstitution:'),
    togglesmartdashes: onFocusedText('toggleAutomaticDashSubstitution:'),
    toggletextreplacement: onFocusedText('toggleAutomaticTextReplacement:'),
    startspeaking: onFocusedText('startSpeaking:'),
    stopspeaking: onFocusedText('stopSpeaking:'),
  }),
);

/** What does a role's work, where the item's own `click()` would not. */
export const nativePerformer = (platform: NodeJS.Platform, role: string | undefined): Performer | undefined =>
  platform === 'darwin' ? MAC_ROLES.get(role?.toLowerCase() ?? '') : undefined;
