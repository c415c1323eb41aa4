import { isAlive, isCurrent, readRecords, type AppRecord } from '../apps/appRecords.js';
import { askHolder } from '../apps/askHolder.js';
import { appIdOf } from '../apps/identity.js';

type Occupant = { name: string; mayBeDying: boolean };

/** The other apps of this user, and their ports, as one app sees them. */
export class Neighbours {
  constructor(private readonly appPath: string) {}

  /** Who has a port that could not be bound on `busyHost`. */
  async holderOf(port: number, busyHost: string): Promise<Occupant> {
    const holder = await askHolder(busyHost, port);
    const record = readRecords()
      .filter((each) => each.port === port && isCurrent(each))
      .find(({ pid }) => (holder.kind === 'harness' ? pid === holder.pid : holder.kind === 'silent'));
    if (record) return { name: this.describe(record), mayBeDying: record.appPath === this.appPath };
    // A process that is shutting down hangs up or says nothing.
    if (holder.kind !== 'harness') return { name: 'another program', mayBeDying: holder.kind !== 'other' };
    const isSameApp = holder.appId === appIdOf(this.appPath);
    return {
      name: isSameApp ? 'another copy of this app' : `the app ${JSON.stringify(holder.name)}`,
      mayBeDying: isSameApp,
    };
  }

  private describe({ name, appPath, pid, run }: AppRecord): string {
    const app = appPath === this.appPath ? 'another copy of this app' : `the app ${JSON.stringify(name)} in ${appPath}`;
    return isAlive(pid) || !run ? `${app}, pid ${pid}` : `${app}, for its next start under run, pid ${run.pid}`;
  }
}
