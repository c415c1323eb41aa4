import { commandRecord } from '../../../shared/lineLevel.js';
import type { LogBuffer, StoredLog } from '../../../shared/logBuffer.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import type { GatewayLine } from '../../core/gatewayLine.js';

/** Keeps a copy of the logs in the gateway, which serves them while this process cannot. */
export function mirrorLogs(logs: LogBuffer, { known }: Redactor, gateway: GatewayLine): void {
  let sentUpTo = 0;
  const send = ({ seq, times, json, source }: StoredLog): void => {
    // A loop that logs without end never lets the line drain.
    if (gateway.isBackedUp) return;
    gateway.send({ kind: 'log', json, skipped: seq - sentUpTo - times, isOutput: source === 'command' });
    sentUpTo = seq;
  };
  const sendSecret = (secret: string): void => gateway.send({ kind: 'secret', secret });
  logs.on('added', send);
  known.onAdded = sendSecret;
  gateway
    .on('linked', () => {
      sentUpTo = 0;
      known.secrets.toReversed().forEach(sendSecret);
      logs.buffer.after().forEach(send);
    })
    .on('welcome', ({ entries, cursor }) => {
      if (cursor === 0) return;
      logs.putEarlierFirst(entries, cursor);
      sentUpTo += cursor;
    })
    .on('output', ({ lines }) => lines.forEach((msg) => logs.add(commandRecord(msg))));
}
