import { basename } from 'node:path';
import { messageOf } from '../../../ipc/envelope.js';
import type { Words } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { clip } from '../../../shared/values/json.js';
import { tellsPreloadPath } from '../../core/electronInternals.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import { changedAt } from '../../core/sourceMaps/fileContent.js';
import { preloadPathsOf } from '../../core/sourceMaps/pageScripts.js';
import type { AppScript } from './appScripts.js';
import { RecordedProcess } from './recordedProcess.js';

/** A page that is stuck must not hold up a request that is for another. */
const BYSTANDER_PATIENCE_MS = 1000;
const PATIENCE_MS = 5000;
/** After a request that has used up its time. */
const LAST_READ_MS = 200;
const MAX_GAPS = 4;
const MAX_FILES_NAMED = 3;

/** What measures one process. Both send all their commands at once, so that a page that is stuck gets them in order. */
export interface Probe<Result> {
  start(): Promise<unknown>;
  stop(): Promise<Result>;
}

/** The main process and the app's pages, measured from `start` to `stop`. */
export class Recording<Result> {
  /** The request's own. */
  page?: Page;
  /** False if a process is not covered. */
  isWhole = true;
  private readonly gaps = new Set<Words>();
  private processes: RecordedProcess[] = [];
  private readonly probes = new Map<RecordedProcess, Probe<Result>>();
  private readonly unmapped = new Set<string>();
  private readonly unread = new Set<string>();

  constructor(
    private readonly pages: Pages,
    readonly target: Target,
    private readonly probeFor: (process: RecordedProcess, recording: Recording<Result>) => Probe<Result>,
  ) {}

  /** Says what the answer lacks. */
  addGap(gap: Words): void {
    this.gaps.add(gap);
  }

  /** For a script that has run. Its code, if it has any of the app's. */
  codeOf(entry: AppScript | undefined): AppScript['code'] {
    if (entry?.isUnread) this.unread.add(entry.script.path);
    if (entry?.code?.lacksMap) this.unmapped.add(entry.script.path);
    return entry?.code;
  }

  /** Undefined if there are none. */
  listGaps(): Words[] | undefined {
    const named = (paths: Set<string>): string =>
      [...paths]
        .slice(0, MAX_FILES_NAMED)
        .map((path) => clip(basename(path), 60))
        .join(', ') + (paths.size > MAX_FILES_NAMED ? ' and others' : '');
    const gaps = [...this.gaps];
    if (this.unread.size > 0) gaps.push(`The code of ${named(this.unread)} could not be read, and is left out.`);
    if (this.unmapped.size > 0)
      gaps.push(
        `No source map fits ${named(this.unmapped)}, so places there are in the built code, and bundled libraries count as the app's.`,
      );
    if (gaps.length > MAX_GAPS) gaps.splice(MAX_GAPS, Infinity, `There are ${gaps.length - MAX_GAPS} more gaps.`);
    return gaps.length > 0 ? gaps : undefined;
  }

  /** It leaves at least half of the request's time for the work. */
  async start(): Promise<void> {
    const { pages, target } = this;
    const limit = target.deadline.within(target.deadline.remaining / 2);
    const { window } = target;
    const own = (): Page | undefined => pages.lookUp(window);
    // The work would wait for it too, and says why if it does not come.
    if (own() ? own()?.status === 'loading' : pages.isStarting)
      await pages.ready({ window, deadline: limit }).catch(() => {});
    this.page = own();

    const renderers = Map.groupBy(
      pages.all().filter(({ hasRenderer }) => hasRenderer),
      ({ contents }) => contents.getProcessId(),
    );
    const wanted = [...renderers.values()].filter((group) => group.some((page) => this.isWanted(page)));
    this.processes = [[], ...wanted].map((group) => new RecordedProcess(group, this.page?.id));
    const patienceFor = ({ pages: group }: RecordedProcess): Deadline =>
      limit.within(group.some((page) => page === this.page) ? PATIENCE_MS : BYSTANDER_PATIENCE_MS);
    const opened = await Promise.all(
      this.processes.map((process) => this.attempt(process, process.open(), patienceFor(process))),
    );
    const processes = this.processes.filter((_process, index) => opened[index]);
    await limit.wait(Promise.all(processes.map((process) => process.scriptsRead())));
    const starts = processes.map(async (process) => {
      const probe = this.probeFor(process, this);
      this.probes.set(process, probe);
      if (await this.attempt(process, probe.start(), limit.atLeast(LAST_READ_MS).within(PATIENCE_MS))) return;
      this.probes.delete(process);
      void process.holdFor(probe.stop());
    });
    await Promise.all(starts);
  }

  /** The results of those that have answered. */
  async stop(): Promise<{ process: RecordedProcess; result: Result }[]> {
    const limit = this.target.deadline.atLeast(LAST_READ_MS).within(PATIENCE_MS);
    const stops = Array.from(this.probes, async ([process, probe]) => {
      const isStuck = this.target.deadline.passed && process.pages.some(({ status }) => status === 'busy');
      const stopped = await this.attempt(process, process.holdFor(probe.stop()), isStuck ? limit.within(0) : limit);
      if (!stopped) return [];
      process.forgetScriptsLeftBehind();
      await limit.wait(process.scriptsRead());
      this.noteBlindSpots(process);
      return { process, result: stopped.result };
    });
    this.probes.clear();
    const results = (await Promise.all(stops)).flat();
    const covered = new Set(this.processes.flatMap(({ pages }) => pages));
    for (const page of this.pages.all()) {
      if (covered.has(page) || !page.hasRenderer || !this.isWanted(page)) continue;
      this.isWhole = false;
      this.addGap(`Window ${page.id} loaded its page meanwhile, and is not covered.`);
    }
    return results;
  }

  /** Turns off whatever is still on. */
  close(): void {
    for (const [process, probe] of this.probes) void process.holdFor(probe.stop());
    this.probes.clear();
    for (const process of this.processes) process.close();
  }

  /** A page with no way to IPC is mostly another site's. */
  private isWanted(page: Page): boolean {
    return page === this.page || page.isWired;
  }

  /** Undefined, with a gap, if it fails or is late. A command to a page that is gone may never be answered. */
  private async attempt<Value>(
    process: RecordedProcess,
    work: Promise<Value>,
    deadline: Deadline,
  ): Promise<{ result: Value } | undefined> {
    let cause = 'it was too busy to answer';
    const answer = await deadline
      .wait(Promise.race([work.then((result) => ({ result })), process.lost]))
      .catch((error: unknown) => void (cause = clip(messageOf(error), 100)));
    if (process.isLost) cause = 'it closed, crashed or hung meanwhile';
    else if (answer) return answer;
    this.isWhole = false;
    this.addGap(`${process.name} is not covered: ${cause}.`);
    return undefined;
  }

  private noteBlindSpots({ name, hasNavigated, pages, scripts }: RecordedProcess): void {
    this.isWhole &&= !hasNavigated;
    if (hasNavigated) return this.addGap(`${name} loaded another document meanwhile, so some of its work is missing.`);
    for (const { contents, documentSince, id } of pages) {
      if (!tellsPreloadPath(contents))
        this.addGap("This Electron does not name a window's preload, so a sandboxed one is not covered.");
      for (const preload of preloadPathsOf(contents)) {
        // A sandboxed preload is known by its text alone.
        const isKnown = [...scripts.values()].some(({ script, code }) => code && script.path === preload);
        if (!isKnown && changedAt(preload) > documentSince + 1)
          this.addGap(
            `${basename(preload)} is not covered in window ${id}: the file has changed since the page loaded.`,
          );
      }
    }
  }
}
