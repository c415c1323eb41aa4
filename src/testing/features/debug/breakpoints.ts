import type { Protocol } from 'devtools-protocol';
import pLimit from 'p-limit';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import type { Logpoint } from './logpoint.js';

interface Site {
  place: { scriptHash: string; lineNumber: number; columnNumber?: number };
  /** Each logpoint here, with its statement. */
  users: Map<Logpoint, string>;
  breakpointId?: string;
}

/**
 * The breakpoints of one target. Each is tied to its script's content, so it is there again after a reload, from the
 * first line on, and never applies to a changed script. V8 allows one for each place, so logpoints share it.
 */
export class Breakpoints {
  private readonly sites = new Map<string, Site>();
  private inTurn = pLimit(1);
  /** The scripts in which each logpoint has been set, or has no place. */
  private tried = new WeakMap<Logpoint, Set<string>>();

  constructor(private readonly target: DebugTarget) {
    target.on('reset', () => {
      this.sites.clear();
      this.tried = new WeakMap();
      this.inTurn = pLimit(1);
    });
  }

  /** True the first time that it is asked. */
  isNew(logpoint: Logpoint, scriptHash: string): boolean {
    const hashes = this.tried.get(logpoint) ?? new Set();
    const isNew = !hashes.has(scriptHash);
    this.tried.set(logpoint, hashes.add(scriptHash));
    return isNew;
  }

  /** `expressions` has the logpoint's for each location, where it differs. */
  async add(
    logpoint: Logpoint,
    scriptHash: string,
    locations: Protocol.Debugger.Location[],
    expressions: string[],
  ): Promise<void> {
    logpoint.ranks = locations.length;
    const changes = locations.map(({ lineNumber, columnNumber }, rank) => {
      const key = `${scriptHash}:${lineNumber}:${columnNumber}`;
      const site = this.sites.get(key) ?? { place: { scriptHash, lineNumber, columnNumber }, users: new Map() };
      this.sites.set(key, site);
      site.users.set(logpoint, logpoint.statement(rank, expressions[rank]));
      return this.rewrite(site);
    });
    await Promise.all(changes);
  }

  /** Takes effect at once in the main process, even in the middle of a loop that is hitting it. */
  async remove(logpoint: Logpoint): Promise<void> {
    const changes = [...this.sites.values()]
      .filter(({ users }) => users.delete(logpoint))
      .map((site) => {
        return Promise.all([this.clear(site), this.rewrite(site)]);
      });
    await Promise.all(changes);
  }

  private async clear(site: Site): Promise<void> {
    const { breakpointId } = site;
    site.breakpointId = undefined;
    if (breakpointId) await this.target.send('Debugger.removeBreakpoint', { breakpointId });
  }

  private rewrite(site: Site): Promise<void> {
    return this.inTurn(async () => {
      await this.clear(site);
      if (site.users.size === 0) return;
      const condition = `${[...site.users.values()].join('\n')} false`;
      site.breakpointId = (
        await this.target.send('Debugger.setBreakpointByUrl', { ...site.place, condition })
      ).breakpointId;
    });
  }
}
