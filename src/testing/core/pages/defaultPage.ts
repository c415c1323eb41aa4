import { now } from '../../../shared/clock.js';
import type { Page } from './page.js';
import { ownerOf, typeOf } from './placement.js';

/** For this long, a page on its first load is taken to be about to show itself and its bridge. */
export const BENEFIT_OF_DOUBT_MS = 2000;

/** Picks the app's main page. Focus plays no part, so a person's clicks do not redirect a caller. */
export class DefaultPage {
  /** Most apps have no bridge that takes any channel. Theirs is known by its preload. */
  expectsBridge = false;
  private hasHadMainPage = false;

  isAppPage(page: Page): boolean {
    return page.hasBridge === true || (!this.expectsBridge && page.isWired);
  }

  /** A page counts after it has closed too. */
  note(page: Page): void {
    this.expectsBridge ||= page.hasBridge === true;
    this.hasHadMainPage ||= this.isAppPage(page) && page.showing.wasShown();
  }

  among(pages: Page[]): Page | undefined {
    for (const page of pages) this.note(page);
    const eligible = pages.filter((page) => this.isEligible(page));
    if (eligible.length < 2) return eligible[0];
    const rank = (page: Page): number => rankOf(page, this.expectsBridge);
    const successors = eligible.filter(({ contents }) => !ownerOf(contents)?.getParentWindow());
    const hasMadeWay = (page: Page): boolean =>
      successors.some((other) => page.showing.madeWayFor(other.showing) && rank(other) >= rank(page));
    const ranked = eligible.filter((page) => !hasMadeWay(page)).map((page) => ({ page, rank: rank(page) }));
    return ranked.sort((a, b) => b.rank - a.rank || a.page.id - b.page.id)[0]?.page;
  }

  private isEligible(page: Page): boolean {
    if (page.status === 'empty') return false;
    if (page.showing.wasShown() || isNew(page)) return true;
    // Hidden from the start: the only page of a tray app or a headless run, or else a helper.
    return !this.hasHadMainPage && !isBlank(page);
  }
}

const isYoung = (page: Page): boolean => now() - page.createdAt < BENEFIT_OF_DOUBT_MS;

const isNew = (page: Page): boolean => page.hasBridge === undefined && !page.loadFailure() && isYoung(page);

const isBlank = (page: Page): boolean => page.contents.getURL() === 'about:blank';

/** Each test outweighs all that follow it. Among equals the oldest page wins. */
function rankOf(page: Page, expectsBridge: boolean): number {
  const shown = page.showing.wasShown();
  const hasBridge = page.hasBridge || (expectsBridge && isNew(page));
  return [
    !isBlank(page),
    shown && hasBridge,
    // A broken main page is reported, rather than passed over for a hidden helper.
    expectsBridge && shown && !hasBridge && page.loadFailure() !== undefined,
    hasBridge,
    // A main window often loads hidden, behind a splash screen that has no preload.
    !expectsBridge && page.isWired && (shown || isYoung(page)),
    shown,
    page.isWired,
    typeOf(page.contents) !== 'webview',
    !ownerOf(page.contents)?.getParentWindow(),
  ].reduce((rank, passes) => rank * 2 + Number(passes), 0);
}
