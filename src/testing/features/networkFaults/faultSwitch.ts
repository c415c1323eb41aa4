import type { Deadline } from '../../../shared/deadline.js';
import { perObject } from '../../../shared/perObject.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import { networkFeature } from '../network/setup.js';
import { DevServers } from './devServers.js';
import { interceptElectronNet } from './inElectron.js';
import { interceptFetch } from './inFetch.js';
import { interceptHttp } from './inHttp.js';
import { interceptPage } from './inPages.js';
import { NetworkFaults } from './networkFaults.js';

/** Has requests intercepted for as long as there is a fault, and no longer. */
export class FaultSwitch {
  readonly faults: NetworkFaults;
  private readonly applierFor = perObject((page: Page) =>
    interceptPage(page, this.faults, this.core.get(networkFeature)),
  );
  private stops?: (() => void)[];

  constructor(private readonly core: Core) {
    this.faults = new NetworkFaults(new DevServers(core.pages), () => void this.update());
    // A new page is announced before it has its window.
    core.pages.on('added', (page) => {
      if (this.stops) setImmediate(() => page.contents.isDestroyed() || this.applierFor(page)());
    });
  }

  /** Resolves to the windows that have not taken the change in time. They will when they answer again. */
  async apply(deadline: Deadline): Promise<number[]> {
    const late = [...this.update()].map(([page, applying]) =>
      deadline.race(
        applying.then(() => []),
        () => (page.hasRenderer ? [page.id] : []),
      ),
    );
    return (await Promise.all(late)).flat();
  }

  private update(): Map<Page, Promise<unknown>> {
    const { faults, core } = this;
    const isIdle = faults.inUse().length === 0;
    if (isIdle && !this.stops) return new Map();
    if (isIdle) {
      for (const stop of this.stops ?? []) stop();
      this.stops = undefined;
    } else if (!this.stops) {
      const network = core.get(networkFeature);
      network.start();
      this.stops = [interceptFetch, interceptHttp, interceptElectronNet].map((begin) => begin(faults, network.log));
    }
    return new Map(core.pages.all().map((page) => [page, this.applierFor(page)()]));
  }
}
