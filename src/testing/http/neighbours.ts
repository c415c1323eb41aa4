import { messageOf } from '../../ipc/envelope.js';
import { addRecord, forgetDeadApps, isAlive, isKept, readRecords, removeRecord } from '../../shared/apps/appRecords.js';
import type { AppRecord } from '../../shared/apps/appRecords.js';
import { askHolder } from '../../shared/apps/askHolder.js';
import { appIdOf } from '../../shared/apps/identity.js';
import type { RunIdentity } from '../../shared/run/runProtocol.js';

type Occupant = { name: string; mayBeDying: boolean };

/** The other apps of this user, and their ports, as one app sees them. */
export class Neighbours {
  constructor(
    private readonly appPath: string,
    private readonly run?: RunIdentity,
  ) {}

  /** The port that this app had before it restarted under the same `run`. */
  ownKeptPort(): number | undefined {
    const earlier = readRecords().filter((record) => this.isEarlierSelf(record));
    return (earlier.find(({ pid }) => !isAlive(pid)) ?? earlier[0])?.port;
  }

  /** Another app for which a `run` keeps this port. Taking it during a restart would send that app's callers here. */
  keeperOf(port: number): AppRecord | undefined {
    return readRecords().find((record) => record.port === port && !this.isEarlierSelf(record) && isKept(record));
  }

  /** Who has a port that is kept, or that could not be bound on `busyHost`. */
  async holderOf(port: number, busyHost?: string): Promise<Occupant> {
    const known = (record: AppRecord): Occupant => ({
      name: this.describe(record),
      mayBeDying: record.appPath === this.appPath,
    });
    if (!busyHost) {
      const keeper = this.keeperOf(port);
      return keeper ? known(keeper) : { name: 'another app', mayBeDying: true };
    }
    const holder = await askHolder(busyHost, port);
    const listed = readRecords().filter((record) => record.port === port && isAlive(record.pid));
    const record = listed.find(({ pid }) =>
      holder.kind === 'harness' ? pid === holder.pid : holder.kind === 'silent',
    );
    if (record) return known(record);
    // A process that is shutting down hangs up or says nothing.
    if (holder.kind !== 'harness') return { name: 'another program', mayBeDying: holder.kind !== 'other' };
    const isSameApp = holder.appId === appIdOf(this.appPath);
    return {
      name: isSameApp ? 'another copy of this app' : `the app ${JSON.stringify(holder.name)}`,
      mayBeDying: isSameApp,
    };
  }

  /** Puts this app on the list, and returns a function that takes it off. */
  join(name: string, port: number, warn: (line: string) => void): () => void {
    const record: AppRecord = { name, appPath: this.appPath, pid: process.pid, port, run: this.run };
    const replaced = readRecords().filter((old) => this.isEarlierSelf(old) && (old.port === port || !isAlive(old.pid)));
    try {
      addRecord(record);
    } catch (error) {
      warn(`ls will not list this app${this.run ? ', and a restart may change its port' : ''}: ${messageOf(error)}`);
    }
    for (const old of replaced) if (old.pid !== process.pid) removeRecord(old);
    forgetDeadApps();
    return () => removeRecord(record);
  }

  private isEarlierSelf({ run, appPath }: AppRecord): boolean {
    return run !== undefined && run.socket === this.run?.socket && appPath === this.appPath;
  }

  private describe({ name, appPath, pid, run }: AppRecord): string {
    const app = appPath === this.appPath ? 'another copy of this app' : `the app ${JSON.stringify(name)} in ${appPath}`;
    return isAlive(pid) || !run ? `${app}, pid ${pid}` : `${app}, for its next start under run, pid ${run.pid}`;
  }
}
