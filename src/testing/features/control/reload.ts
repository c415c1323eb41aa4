import { advice, mention, option } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { conflict, Failure, timedOut } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import { allowVeto, askEmbedded, couldVeto, UnloadVeto, unsavedWork } from './unloadVeto.js';

/** What it took to get a hung page to reload. */
export type Rescue = 'stopped-script' | 'killed-renderer';

const HUNG_AFTER_MS = 2000;
const HUNG_AGAIN_AFTER_MS = 500;
/** A loop in an interval comes back after each stop. */
const MAX_STOPS = 4;
const CHECK_EVERY_MS = 100;

/** Reloads a page in whatever state it is, by the gentlest means that works, and waits until it is ready. */
export async function reloadPage(
  pages: Pages,
  target: Target,
  force: boolean,
): Promise<{ page: Page; rescue?: Rescue }> {
  const page = await pages.find(target);
  const pinned = { ...target, window: page.id };
  // This throws the failure that says why there is nothing to reload.
  if (page.status === 'empty') await pages.ready(pinned);

  page.isBeingRescued = true;
  const rescue = await new Reload(pages, page, target.deadline, force)
    .run()
    .finally(() => (page.isBeingRescued = false));
  try {
    await pages.ready(pinned);
    const failure = page.loadFailure();
    if (failure) throw failure;
  } catch (error) {
    throw error instanceof Failure ? error.with({ mayHaveRun: true }) : error;
  }
  return { page, rescue };
}

class Reload {
  private rescue?: Rescue;
  private stops = 0;
  private hasBegun = false;

  constructor(
    private readonly pages: Pages,
    private readonly page: Page,
    private readonly deadline: Deadline,
    private readonly force: boolean,
  ) {}

  async run(): Promise<Rescue | undefined> {
    const { page, pages } = this;
    const guests = pages.all().filter(({ contents }) => contents.hostWebContents === page.contents);
    const guestVeto = !this.force && (await askEmbedded(guests, 'reload', this.deadline));
    if (guestVeto) throw this.refusal(guestVeto);
    if (await this.isHung()) await this.free();

    const veto = new UnloadVeto([page], 'reload', this.force, () => pages.changed());
    try {
      let oldDocument = this.begin();
      while (page.document === oldDocument) {
        await pages.nextChange(this.deadline);
        // The page can hang again, or in its beforeunload handler.
        const isHung = page.document === oldDocument && (await this.isHung());
        if (veto.text) throw this.refusal(veto.text);
        if (isHung) await this.free();
        if (page.status === 'crashed' || (isHung && this.rescue === 'killed-renderer')) oldDocument = this.begin();
      }
    } finally {
      veto.stop();
    }
    return this.rescue;
  }

  private begin(): number {
    this.requireTime();
    this.page.requireOpen();
    this.hasBegun = true;
    if (!this.force && this.page.hasRenderer) allowVeto(this.page);
    this.page.contents.reload();
    return this.page.document;
  }

  private async isHung(): Promise<boolean> {
    const { page } = this;
    this.requireTime();
    if (!page.hasRenderer) return false;
    const answered = page.probe().then(() => true);
    const patience = page.silentFor + HUNG_AGAIN_AFTER_MS;
    const limit = this.stops > 0 ? patience : Math.max(HUNG_AFTER_MS, patience);
    // Several checks, so that a pause of the main process, during which no answer is read, does not count as a hang.
    for (let checks = 0; checks < 3 || page.silentFor < limit; checks++) {
      if (await this.deadline.within(CHECK_EVERY_MS).race(answered, () => false)) return false;
      this.requireTime();
    }
    return true;
  }

  /** Stopping the script comes first, because a page that is free again can still veto the reload. */
  private async free(): Promise<void> {
    const { page } = this;
    // Chromium skips beforeunload while a dialog is open.
    if (page.isBehindDialog && !this.force) {
      throw this.refusal(
        `The page in window ${page.id} is waiting for an answer to an alert() or confirm(), and may hold unsaved work.`,
      );
    }
    this.requireOwnProcess();
    while (this.stops++ < MAX_STOPS) {
      this.rescue = 'stopped-script';
      page.devtools.send('Runtime.terminateExecution').catch(() => {});
      if (!(await this.isHung())) return;
    }
    if (!this.force && (await couldVeto(page, this.deadline))) {
      throw this.refusal(
        `The page in window ${page.id} has a beforeunload listener, so it may hold unsaved work. It is stuck, and cannot be asked.`,
      );
    }
    this.requireTime();
    page.requireOpen();
    this.rescue = 'killed-renderer';
    const { document } = page;
    page.contents.forcefullyCrashRenderer();
    while (page.document === document) {
      this.requireTime();
      await this.pages.nextChange(this.deadline);
    }
  }

  private refusal(detail: string): Failure {
    const failure = unsavedWork(detail, mention('POST /control/reload', { window: this.page.id, force: true }));
    if (!this.rescue) return failure;
    return failure.with({
      detail: `${detail} The page was hung, so the script that it was running has been told to stop.`,
      mayHaveRun: true,
    });
  }

  private requireOwnProcess(): void {
    const { id, contents } = this.page;
    const others = this.pages
      .all()
      .filter((other) => other.id !== id && other.contents.getOSProcessId() === contents.getOSProcessId());
    if (this.force || others.length === 0) return;
    throw conflict(
      'shared-process',
      `The page in window ${id} is hung, and shares its process with window ${others.map((other) => other.id).join(', ')}. Reviving it can lose unsaved work there.`,
      advice`Wait for it to finish, or accept the loss with ${mention('POST /control/reload', { window: id, force: true })}.`,
      { mayHaveRun: this.hasBegun },
    );
  }

  private requireTime(): void {
    if (!this.deadline.passed) return;
    throw timedOut(
      `Window ${this.page.id} had not reloaded after ${this.deadline.ms} ms.`,
      advice`See its status at ${mention('GET /dev/windows')}. Reviving a hung page takes a few seconds: allow them with ${option('timeout', 10000)}.`,
      this.hasBegun || this.rescue !== undefined,
    );
  }
}
