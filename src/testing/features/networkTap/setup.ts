import { app } from 'electron';
import { defineFeature } from '../../core/feature.js';
import { NetworkLog } from './networkLog.js';
import { tapElectronNet } from './tapElectron.js';
import { tapHttp, tapUndici } from './tapNode.js';
import { TimedRequests } from './timedRequests.js';

/** Lists the app's requests from its start, as cheaply as can be. The `network` feature adds the rest when it is asked. */
export const networkTapFeature = defineFeature({
  setup({ requests, tap }) {
    const log = new NetworkLog(() => requests.current('adopted'));
    tapUndici(log);
    tapHttp(log);
    tapElectronNet(log);
    const timed = new TimedRequests(log);
    tap.on('fromPreload', (window, message) => message.kind === 'fetched' && timed.receive(window, message.requests));
    return { log, timed, isLate: app.isReady() };
  },
});
