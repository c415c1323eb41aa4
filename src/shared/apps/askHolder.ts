import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { APP_HEADER, APP_ID_HEADER, PID_HEADER } from './identity.js';

const ASK_TIMEOUT_MS = 500;

export type Holder =
  | { kind: 'harness'; name: string; appId: string; pid: number }
  /** `silent` took the connection and said nothing, as a blocked app does. `gone` refused it or hung up. */
  | { kind: 'other' | 'silent' | 'gone' };

/** Asks who listens on a port. Even a refusal names its app, so no token is sent to whatever this is. */
export async function askHolder(host: string, port: number): Promise<Holder> {
  const { request } = process.getBuiltinModule('node:http');
  const asking = request({ host, port, method: 'HEAD', agent: false, signal: AbortSignal.timeout(ASK_TIMEOUT_MS) });
  try {
    const [{ headers }] = (await once(asking.end(), 'response')) as [IncomingMessage];
    const [name, appId, pid] = [APP_HEADER, APP_ID_HEADER, PID_HEADER].map((header) => headers[header.toLowerCase()]);
    if (name === undefined) return { kind: 'other' };
    return { kind: 'harness', name: unescape(String(name)), appId: String(appId), pid: Number(pid) };
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    return { kind: code.startsWith('HPE_') ? 'other' : code === 'ABORT_ERR' ? 'silent' : 'gone' };
  } finally {
    asking.on('error', () => {}).destroy();
  }
}
