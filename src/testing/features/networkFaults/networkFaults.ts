import { z } from 'zod';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip, jsonIn, type Json } from '../../../shared/values/json.js';
import { CountedFault, FaultSet } from '../../core/faultSet.js';
import type { DevServers } from './devServers.js';
import type { FailureName } from './failures.js';
import { fitsAny, type Outgoing, type Pattern } from './patterns.js';

export const OFFLINE = 'offline';
const SHOWN_BODY_LENGTH = 200;
const HAS_NO_BODY = [204, 205, 304];

export interface NetworkFaultSpec {
  url?: string;
  method?: string;
  offline?: true;
  delayMs?: number;
  fail?: true | FailureName;
  reply?: { status: number; body?: Json; headers?: Record<string, string> };
  times?: number;
}

const count = z.number().optional();

export const networkFaultEntry = z.object({
  url: z.string().optional(),
  method: z.string().optional(),
  offline: z.boolean().optional(),
  delayMs: count,
  fail: z.union([z.boolean(), z.string()]).optional(),
  reply: z.object({ status: z.number(), body: z.unknown().optional() }).optional(),
  times: count,
  left: count,
  holding: count,
  hits: z.number(),
});

export interface CannedReply {
  status: number;
  statusText: string;
  headers: Record<string, string>;
  /** Undefined where HTTP allows none. */
  body?: Buffer;
}

export class NetworkFault extends CountedFault<NetworkFaultSpec> {
  readonly failure?: FailureName;
  /** An address with spaces or the like can be written in two ways. */
  readonly patterns: Pattern[];

  constructor(spec: NetworkFaultSpec) {
    const { url = '', method = '', offline, fail } = spec;
    super(offline ? OFFLINE : `${method} ${url}`, spec);
    this.failure = offline ? OFFLINE : fail === true ? 'refused' : fail;
    const encoded = url.toWellFormed().replace(/[^!-~]+/g, encodeURI);
    this.patterns = offline ? [['http://'], ['https://']] : [...new Set([url, encoded])].map((each) => each.split('*'));
  }

  /** Whether the request never reaches its server. */
  get replaces(): boolean {
    return Boolean(this.failure ?? this.spec.reply);
  }

  fits({ method, url }: Outgoing): boolean {
    return (this.spec.method ?? method) === method && fitsAny(this.patterns, url);
  }

  replyTo(method: string): CannedReply | undefined {
    if (!this.spec.reply) return undefined;
    const { status, body = '', headers } = this.spec.reply;
    const isJson = typeof body !== 'string' || jsonIn(body) !== undefined;
    const bytes = Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
    const hasBody = !HAS_NO_BODY.includes(status);
    return {
      status,
      statusText: process.getBuiltinModule('node:http').STATUS_CODES[status] ?? 'Unknown',
      headers: {
        ...(hasBody && { 'content-type': isJson ? 'application/json' : 'text/plain; charset=utf-8' }),
        // Or it would outlast the fault.
        'cache-control': 'no-store',
        ...headers,
        ...(hasBody && { 'content-length': String(bytes.length) }),
      },
      body: hasBody && method !== 'HEAD' ? bytes : undefined,
    };
  }

  /** `/health` repeats it, so a long body is cut. */
  show(redactor: Redactor): z.output<typeof networkFaultEntry> {
    const { url, reply, ...spec } = this.spec;
    const body = reply?.body === undefined ? undefined : redactor.json(reply.body);
    const written = typeof body === 'string' ? body : (JSON.stringify(body) ?? '');
    return {
      url: url && redactor.text(url),
      ...spec,
      reply: reply && {
        status: reply.status,
        body: written.length > SHOWN_BODY_LENGTH ? clip(written, SHOWN_BODY_LENGTH) : body,
      },
      ...this.counts,
    };
  }
}

export class NetworkFaults extends FaultSet<NetworkFault> {
  private readonly finishing = new Map<unknown, NetworkFault>();

  /** `changed` is told when a fault may have ended. */
  constructor(
    private readonly devServers: DevServers,
    readonly changed: () => void,
  ) {
    super();
  }

  /** The newest that fits. While the app is offline, only one that answers in the server's place comes first. */
  find(request: Outgoing): NetworkFault | undefined {
    const { devServers, active } = this;
    const offline = active.has(OFFLINE) && devServers.isCutOff(request) ? active.get(OFFLINE) : undefined;
    const meets = (fault: NetworkFault): boolean =>
      fault.key !== OFFLINE &&
      (!offline || fault.replaces) &&
      fault.fits(request) &&
      !devServers.isUnnamedPart(request, fault.patterns);
    return [...active.values()].findLast(meets) ?? offline;
  }

  take(request: Outgoing): NetworkFault | undefined {
    return this.hit(this.find(request));
  }

  /** Calls `proceed` once the fault's delay is over, and never at once. The result ends the wait early. */
  hold(fault: NetworkFault, proceed: () => unknown): () => void {
    // A fault that is used up must not end the interception before its last request has its answer.
    return fault.delay(() => {
      const done = proceed();
      if (done instanceof Promise) this.finishing.set(done, fault);
      void Promise.allSettled([done]).then(() => (this.finishing.delete(done), this.changed()));
    });
  }

  finished(): Promise<unknown> {
    return Promise.allSettled(this.finishing.keys());
  }

  /** Those that are listed, and those whose last request is getting its answer. */
  inUse(): NetworkFault[] {
    return [...new Set([...this.all(), ...this.finishing.values()])];
  }
}
