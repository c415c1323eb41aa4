import type { Page } from './page.js';
import { ownerOf, typeOf } from './placement.js';

/** For this long, a page on its first load is taken to be about to show itself and its bridge. */
const BENEFIT_OF_DOUBT_MS = 2000;

/** Picks the app's main page. Focus plays no part, so a person's clicks do not redirect a caller. */
export class DefaultPage {
  private hasHadMainPage = false;

  /** A page counts after it has closed too. */
  note(page: Page): void {
    this.hasHadMainPage ||= page.hasBridge === true && page.wasShown();
  }

  among(pages: Page[]): Page | undefined {
    for (const page of pages) this.note(page);
    const eligible = pages.filter((page) => this.isEligible(page));
    if (eligible.length < 2) return eligible[0];
    const ranked = eligible.map((page) => ({ page, rank: rankOf(page) }));
    return ranked.sort((a, b) => b.rank - a.rank || a.page.id - b.page.id)[0]?.page;
  }

  private isEligible(page: Page): boolean {
    if (page.status === 'empty') return false;
    if (page.wasShown() || isNew(page)) return true;
    // Hidden from the start: the only page of a tray app or a headless run, or else a helper.
    return !this.hasHadMainPage && !isBlank(page);
  }
}

const isNew = (page: Page): boolean =>
  page.hasBridge === undefined && !page.loadFailure() && performance.now() - page.createdAt < BENEFIT_OF_DOUBT_MS;

const isBlank = (page: Page): boolean => page.contents.getURL() === 'about:blank';

/** Each test outweighs all that follow it. Among equals the oldest page wins. */
function rankOf(page: Page): number {
  const shown = page.wasShown();
  const hasBridge = page.hasBridge || isNew(page);
  return [
    !isBlank(page),
    shown && hasBridge,
    // A broken main page is reported, rather than passed over for a hidden helper.
    shown && !hasBridge && page.loadFailure() !== undefined,
    hasBridge,
    shown,
    typeOf(page.contents) !== 'webview',
    !ownerOf(page.contents)?.getParentWindow(),
  ].reduce((rank, passes) => rank * 2 + Number(passes), 0);
}
