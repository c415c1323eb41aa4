import type { WebContents } from 'electron';
import { createRequire } from 'node:module';
import QuickLRU from 'quick-lru';
import { Deadline } from '../../../shared/deadline.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { perObject } from '../../../shared/perObject.js';
import type { Place } from '../../../shared/sourceMapFiles.js';
import { preloadPathOf } from '../electronInternals.js';
import type { Page } from '../pages/page.js';
import { isOwnPreload } from '../preload/preloadFile.js';
import { changedAt, hasDigest, readText } from './fileContent.js';
import { RunningScript } from './runningScript.js';
import { isServedLocally, ServedScript } from './servedScript.js';

const MAX_SCRIPTS = 500;
/** Twice this stays within the second that a reply may take after its deadline. A map that comes later is kept. */
const FETCH_PATIENCE_MS = 400;
const RELATIVE_IMPORT = /\b(?:require\(|from|import)\s*(['"])(\.\.?\/[^'"\n]+)\1/g;
/** Electron wraps a sandboxed preload in a function, which takes a line and indents the next. */
const WRAPPER = { lines: 1, columns: 2 };

/** So that a reload, or a second window, need not read a large map again. */
const unchangedFiles = new QuickLRU<string, RunningScript>({ maxSize: MAX_SCRIPTS });

function scriptOnDisk(path: string, loadedAfter: number): RunningScript {
  const earlier = unchangedFiles.get(path);
  if (earlier?.digest && changedAt(path) <= Math.min(earlier.loadedAfter, loadedAfter)) return earlier;
  const script = RunningScript.fromDisk(path, loadedAfter);
  unchangedFiles.set(path, script);
  return script;
}

/** A preload that is not sandboxed may load other files. */
const importsOf = perObject(({ path }: RunningScript): string[] => {
  const names = Array.from((readText(path) ?? '').matchAll(RELATIVE_IMPORT), ([, , name]) => name as string);
  return names.flatMap((name) => orUndefined(() => createRequire(path).resolve(name)) ?? []);
});

function linesIfUnchanged({ path, digest }: RunningScript): string[] | undefined {
  const text = readText(path);
  return hasDigest(text, digest) ? text?.split('\n') : undefined;
}

/** The app's preloads: the page's own first, then those of its session. */
export function preloadPathsOf(contents: WebContents): string[] {
  const ofSession = orUndefined(() => contents.session.getPreloadScripts()) ?? [];
  const paths = [
    orUndefined(() => preloadPathOf(contents)),
    ...ofSession.filter(({ type }) => type === 'frame').map(({ filePath }) => filePath),
  ];
  return paths.flatMap((path) => (path && !isOwnPreload(path) ? path : []));
}

/** The scripts of one document. They are found without a debugger, which would slow the page and might pause it. */
export class DocumentScripts {
  private readonly preloads: RunningScript[];
  /** Those, and the files that they import. */
  readonly preloaded: ReadonlySet<RunningScript>;
  private readonly files = new Map<string, RunningScript>();
  private readonly served = new QuickLRU<string, { script?: ServedScript; fetching?: Promise<void> }>({
    maxSize: MAX_SCRIPTS,
  });
  private readonly since: number;
  private preloadLines?: string[];

  constructor(
    private readonly page: Page,
    documentSince: number,
  ) {
    // The clock counts whole milliseconds, and a file's times do not.
    this.since = documentSince + 1;
    this.preloads = preloadPathsOf(page.contents).map((path) => this.file(path));
    const preloaded = new Set(this.preloads);
    for (const script of preloaded) for (const path of importsOf(script)) preloaded.add(this.file(path));
    this.preloaded = preloaded;
  }

  file(path: string): RunningScript {
    if (!this.files.has(path)) this.files.set(path, scriptOnDisk(path, this.since));
    return this.files.get(path) as RunningScript;
  }

  /** Undefined until `fetch` has finished. */
  servedAt(url: string): ServedScript | undefined {
    return this.served.get(url)?.script;
  }

  /** Undefined if there is nothing to wait for. */
  fetch(address: string): Promise<void> | undefined {
    if (this.served.has(address)) return this.served.get(address)?.fetching;
    const url = /^[\w+.-]{2,}:\/\//.test(address) ? URL.parse(address) : null;
    const { contents } = this.page;
    if (!url?.host || !isServedLocally(url) || contents.isDestroyed()) return undefined;
    // A page can log any text as a stack, and one from another site must not choose what is asked of this machine.
    const own = URL.parse(contents.getURL());
    if (!own || (own.protocol !== 'file:' && !isServedLocally(own))) return undefined;
    // To ask for a page again could do what its first request did.
    if (!/\.(?!html?$)\w+$/.test(url.pathname)) return undefined;
    const fetched = ServedScript.fetch(contents.session, url, this.since).then((script) =>
      this.served.set(address, { script }),
    );
    const fetching = new Deadline(FETCH_PATIENCE_MS).wait(fetched).then(() => {
      if (this.served.get(address)?.fetching) this.served.set(address, {});
    });
    this.served.set(address, { fetching });
    return fetching;
  }

  /** A sandboxed preload's script has no name. So this is its place only if there is one, and a token begins there. */
  inSandboxedPreload(
    wrappedLine: number,
    wrappedColumn: number,
  ): (Required<Place> & { script: RunningScript }) | undefined {
    const [script, other] = this.preloads;
    if (!script?.digest || other) return undefined;
    const line = wrappedLine - WRAPPER.lines;
    const column = wrappedColumn - (line === 1 ? WRAPPER.columns : 0);
    this.preloadLines ??= linesIfUnchanged(script);
    const text = this.preloadLines?.[line - 1] ?? '';
    const isInsideWord = column > 1 && /^[\w$]{2}/.test(text.slice(column - 2));
    return /\S/.test(text[column - 1] ?? '') && !isInsideWord ? { script, path: script.path, line, column } : undefined;
  }
}

const latest = perObject<Page, { document?: number; scripts?: DocumentScripts }>(() => ({}));

function renew(page: Page, documentSince: number): DocumentScripts {
  return Object.assign(latest(page), { document: page.document, scripts: new DocumentScripts(page, documentSince) })
    .scripts;
}

/** Those of the document that the page has now. */
export function scriptsOf(page: Page): DocumentScripts {
  const { document, scripts } = latest(page);
  return scripts && document === page.document ? scripts : renew(page, page.documentSince);
}

/** Reads each document's preloads as it begins, while those on disk are the ones that it loads. */
export function followDocuments(page: Page): void {
  const { contents, devtools } = page;
  let isLeaving = false;
  contents.on(
    'did-start-navigation',
    ({ isMainFrame, isSameDocument }) => (isLeaving ||= isMainFrame && !isSameDocument),
  );
  contents.on('did-navigate', () => {
    isLeaving = false;
    scriptsOf(page);
  });
  // A preload can log, or fail, before Electron tells of its document.
  const beginEarly = (): void => void (isLeaving && page.destination && renew(page, Date.now()));
  devtools.on('Runtime.executionContextsCleared', beginEarly);
  contents.on('preload-error', beginEarly);
}
