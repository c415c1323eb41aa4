import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { APP_HEADER, APP_ID_HEADER, PID_HEADER, STATE_HEADER } from './identity.js';

const ASK_TIMEOUT_MS = 500;

export type Holder =
  | { kind: 'harness'; name: string; appId?: string; pid: number; state?: string }
  /** `silent` took the connection and said nothing, as a stopped app does. `gone` refused it or hung up. */
  | { kind: 'other' | 'silent' | 'gone' };

/** Asks who listens on a port. It asks to be refused: a refusal names its app, needs no token, and waits for nothing. */
export async function askHolder(host: string, port: number): Promise<Holder> {
  const { request } = process.getBuiltinModule('node:http');
  const signal = AbortSignal.timeout(ASK_TIMEOUT_MS);
  const asking = request({ host, port, method: 'HEAD', headers: { Origin: 'null' }, agent: false, signal });
  try {
    const [{ headers }] = (await once(asking.end(), 'response')) as [IncomingMessage];
    const [name, appId, pid, state] = [APP_HEADER, APP_ID_HEADER, PID_HEADER, STATE_HEADER].map(
      (header) => headers[header.toLowerCase()] as string | undefined,
    );
    if (name === undefined) return { kind: 'other' };
    return { kind: 'harness', name: unescape(name), appId, pid: Number(pid), state };
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    return { kind: code.startsWith('HPE_') ? 'other' : code === 'ABORT_ERR' ? 'silent' : 'gone' };
  } finally {
    asking.on('error', () => {}).destroy();
  }
}
