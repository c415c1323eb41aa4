// From V8's samples of one process to the time of each of the app's functions.
import type { Protocol } from 'devtools-protocol';
import { HARNESS, libraryAt } from '../recording/scriptCode.js';
import type { RecordedProcess, Where } from '../recording/recordedProcess.js';
import type { Recording } from '../recording/recording.js';
import type { Span } from './spans.js';

/** One of the app's functions, or with no `at` a library that ran by itself. Times are in microseconds. */
export interface Account extends Where {
  name: string;
  at?: string;
  self: number;
  total: number;
  /** The part of `self` that was spent in each library, regular expression or native function. */
  inside: Map<string, number>;
}

/** What follows from a stack. */
interface Charge {
  /** The app's functions on it, with the innermost last. */
  callers: Account[];
  /** What the innermost of them, or else nothing of the app's, has called. */
  inside?: string;
  isHarness?: boolean;
  isScript?: boolean;
}

export interface Sample extends Span {
  /** Undefined for the harness's own work, and the browser's. */
  account?: Account;
  charge: Charge;
}

const NO_CHARGE: Charge = { callers: [] };
const COLLECTOR = '(garbage collector)';
/** Node's and Electron's own, and code with no file. */
export const OTHER_SCRIPTS = '(other scripts)';
const PLATFORM = new Set(['node', 'electron']);

/** The samples in which the process was at work. */
export function samplesOf<Result>(
  recording: Recording<Result>,
  process: RecordedProcess,
  { nodes, samples = [], timeDeltas = [], startTime }: Protocol.Profiler.Profile,
): Sample[] {
  const accounts = new Map<string, Account>();
  const accountOf = (key: string, fields: () => Omit<Account, 'self' | 'total' | 'inside'>): Account => {
    if (!accounts.has(key)) accounts.set(key, { ...fields(), self: 0, total: 0, inside: new Map() });
    return accounts.get(key) as Account;
  };
  const withFrame = (outer: Charge, frame: Protocol.Runtime.CallFrame): Charge => {
    const { scriptId, url, functionName, lineNumber, columnNumber } = frame;
    const script = process.scripts.get(scriptId);
    const code = recording.codeOf(script);
    const offset = code?.offsetOf(lineNumber, columnNumber) ?? 0;
    const isTopLevel = offset <= 0 && !functionName;
    const { at, library = script?.library ?? libraryAt(url) } =
      (isTopLevel ? code?.topLevelOwner() : code?.ownerAt(offset)) ?? {};
    if (code && at) {
      const account = accountOf(`${scriptId} ${offset}`, () => ({
        name: isTopLevel ? '(top level)' : code.nameOf(functionName, offset),
        at,
        ...process.where(script?.target),
      }));
      return { callers: [...outer.callers.filter((caller) => caller !== account), account] };
    }
    if (library === HARNESS) return { ...outer, isHarness: true };
    const isPackage = library !== undefined && !PLATFORM.has(library);
    const isScript = outer.isScript || lineNumber >= 0;
    if (outer.callers.length === 0) return { ...outer, isScript, inside: isPackage ? library : outer.inside };
    // Code with no script is native, and the app's `execSync` says more than what that calls.
    const callee = isPackage ? library : (library || lineNumber < 0) && functionName;
    return { ...outer, inside: outer.inside ?? (callee || undefined) };
  };

  const byId = new Map(nodes.map((node) => [node.id, node]));
  const charges = new Map<number, Charge>();
  // V8 lists a node before its children.
  for (const { id, children = [] } of nodes) {
    const outer = charges.get(id) ?? NO_CHARGE;
    for (const child of children)
      charges.set(child, withFrame(outer, (byId.get(child) as Protocol.Profiler.ProfileNode).callFrame));
  }

  const busy: Sample[] = [];
  let time = startTime;
  let previous = NO_CHARGE;
  for (const [index, id] of samples.entries()) {
    const span = { from: time, to: (time += timeDeltas[index] as number) };
    const name = byId.get(id)?.callFrame.functionName;
    // A collection has no stack, and has interrupted the code that was allocating.
    const charge = (previous = name === COLLECTOR ? previous : (charges.get(id) ?? NO_CHARGE));
    // Outside JavaScript, main is in Chromium's loop, which V8 does not always know to be idle.
    if (name === '(idle)' || (name === '(program)' && process.pages.length === 0)) continue;
    const stranger = nameOfStranger(charge, name === COLLECTOR);
    const account =
      charge.callers.at(-1) ?? (stranger && accountOf(stranger, () => ({ name: stranger, ...process.where() })));
    busy.push({ ...span, charge, account: account || undefined });
  }
  return busy;
}

/** For time with none of the app's functions on the stack. */
function nameOfStranger({ inside, isHarness, isScript }: Charge, isCollection: boolean): string | undefined {
  if (inside) return `(${inside})`;
  if (isHarness) return undefined;
  return isScript ? OTHER_SCRIPTS : isCollection ? COLLECTOR : undefined;
}

/** Adds up the samples, as far as they lie within the span. */
export function chargeSamples(samples: Sample[], within: Span): Account[] {
  const charged = new Set<Account>();
  for (const { from, to, account, charge } of samples) {
    const time = Math.min(to, within.to) - Math.max(from, within.from);
    if (!account || time <= 0) continue;
    const { callers, inside } = charge;
    charged.add(account);
    account.self += time;
    for (const caller of account.at ? callers : [account]) caller.total += time;
    if (account.at && inside) account.inside.set(inside, (account.inside.get(inside) ?? 0) + time);
  }
  return [...charged];
}
