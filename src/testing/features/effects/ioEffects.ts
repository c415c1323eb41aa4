import { z } from 'zod';
import { advice, mention, sentences, type Advice } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { isOwnWork } from '../../../shared/ownWork.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip, type Json } from '../../../shared/values/json.js';
import type { Core } from '../../core/feature.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Act, Acts } from '../io/acts.js';
import { ioFeature } from '../io/setup.js';
import { FileWatch } from '../io/watchFiles.js';
import { ProgramWatch } from '../io/watchPrograms.js';
import { networkFeature } from '../network/setup.js';
import { exchangeEntry, showExchange } from '../network/showExchange.js';

const MAX_TEXT_LENGTH = 500;

const error = z.string().optional();
const pending = z.boolean().optional();

const file = z.object({
  op: z.enum(['write', 'rename', 'delete']),
  path: z.string(),
  to: z.string().optional(),
  error,
});
const fileChange = file.extend({ requestId: z.string() });

export const ioEntry = z.discriminatedUnion('kind', [
  file.extend({ kind: z.literal('file'), count: z.number().optional(), pending }),
  exchangeEntry.omit({ time: true, window: true }).extend({ kind: z.literal('http') }),
  z.object({
    kind: z.literal('process'),
    command: z.string(),
    code: z.number().optional(),
    signal: z.string().optional(),
    error,
    pending,
  }),
]);

/** Has files, requests and programs told to the requests that gather effects, for as long as there are any. */
export class IoEffects {
  private readonly watches: (FileWatch | ProgramWatch)[];
  private users = 0;

  constructor(
    private readonly core: Core,
    actsOf: (scope?: RequestScope) => Acts | undefined,
  ) {
    const { files, openFiles, syncSpawns } = core.get(ioFeature);
    const current = (): Acts | undefined => (isOwnWork() ? undefined : actsOf(core.requests.current('adopted')));
    this.watches = [new FileWatch(files, openFiles, current), new ProgramWatch(syncSpawns, current)];

    core.tap.on('fromPreload', (_window, message) => {
      // A page can send such a message too.
      const change = message.kind === 'file' && fileChange.safeParse(message).data;
      if (change) actsOf(core.requests.byId(change.requestId))?.beginFile(change.op, change.path, change)(change.error);
    });

    const network = core.get(networkFeature);
    network.log.on('added', (exchange) => {
      const { scope, window, method, url } = exchange;
      if (scope) return actsOf(scope)?.add({ kind: 'http', exchange });
      if (this.users === 0 || window === undefined || !method) return;
      for (const acts of network.waitingFor(window).map(actsOf)) {
        if (acts && !acts.firstSuspect && !network.isPolled(window, url)) acts.firstSuspect = exchange;
      }
    });
  }

  async during<Result>(deadline: Deadline, work: () => Promise<Result>): Promise<Result> {
    if (this.users++ === 0) for (const watch of this.watches) watch.start();
    try {
      await this.core.get(networkFeature).ready(deadline, { followsWork: true });
      return await work();
    } finally {
      if (--this.users === 0) for (const watch of this.watches) watch.stop();
    }
  }
}

/** Undefined if there are none. */
export const showActs = ({ list }: Acts, redactor: Redactor): z.output<typeof ioEntry>[] | undefined =>
  list.length > 0 ? list.map((act) => showAct(act, redactor)) : undefined;

export const ioHint = ({ firstSuspect, omitted }: Acts): Advice | undefined =>
  sentences(
    omitted > 0 && advice`Of what io leaves out, the requests are in ${mention('GET /dev/network')}.`,
    firstSuspect &&
      advice`The page sent other requests meanwhile, which may be this one's: ${mention('GET /dev/network', { since: firstSuspect.seq - 1 })}.`,
  );

function showAct(act: Act, redactor: Redactor): z.output<typeof ioEntry> {
  const shown = (text: string): string => clip(redactor.text(text), MAX_TEXT_LENGTH);
  if (act.kind === 'http') {
    const entry = { kind: act.kind, ...showExchange(act.exchange, redactor) };
    return Object.assign(entry, { time: undefined, window: undefined });
  }
  if (act.kind === 'file') {
    const { kind, op, path, to, count, error, running } = act;
    const repeats = count > 1 ? count : undefined;
    return {
      kind,
      op,
      path: shown(path),
      to: to && shown(to),
      count: repeats,
      error,
      pending: running > 0 || undefined,
    };
  }
  const { words, code, signal, error } = act.read();
  const masked = redactor.callArguments('', redactor.json(words) as Json[]) as string[];
  const quoted = masked.map((word, index) => (index > 0 && /[\s"']|^$/.test(word) ? JSON.stringify(word) : word));
  return {
    kind: act.kind,
    command: clip(quoted.join(' '), MAX_TEXT_LENGTH),
    code: code ?? undefined,
    signal: signal ?? undefined,
    error,
    pending: (code ?? signal ?? error) === undefined || undefined,
  };
}
