import { describe, expect, it } from 'vitest';
import { trafficOf } from '../../src/testing/core/ipc/attribution.ts';
import { CallMatcher } from '../../src/testing/features/calls/callMatcher.ts';
import { coreLogic } from '../support/scopes.js';

const working = (scope) => ({ kind: 'working', requestId: scope?.id ?? '' });

it('tells of a call once at each stage, and lets go of its payload', () => {
  const { tap, calls } = coreLogic();
  const events = [];
  for (const name of ['started', 'failed', 'ended']) tap.on(name, ({ args }) => events.push([name, args]));
  const call = calls(1, 'save', ['text']);
  for (const error of ['first', 'second']) tap.fail(call, 'threw', error);
  tap.end(call);
  tap.end(call);
  expect(events).toEqual(['started', 'failed', 'ended'].map((name) => [name, ['text']]));
  expect(call).toMatchObject({ args: [], failure: { error: 'first' } });
});

it('shows each call to every interceptor, and takes the first interception', () => {
  const { tap, calls } = coreLogic();
  const seen = [];
  for (const name of [undefined, 'first', 'second']) tap.use(() => (seen.push(name), name && { name }));
  expect([calls(1, 'save').interception, seen.length]).toEqual([{ name: 'first' }, 3]);
});

it('turns away a call that was reported as not run, whatever else intercepts it', async () => {
  const { tap, open, says, calls } = coreLogic();
  tap.use(() => ({ name: 'other' }));
  const { scope, answer } = open();
  scope.isWithdrawn = true;
  await answer();
  says(1, working(scope));
  for (const type of ['invoke', 'send'])
    expect(calls(1, 'save', [], type).interception.replace).toThrow('reported this call as not run');
});

describe('a call belongs to a request', () => {
  it('while its page says that it is working for that, and not in another page', () => {
    const { open, says, calls } = coreLogic();
    const { scope } = open();
    says(1, working(scope));
    expect([calls(1, 'a').scope, calls(2, 'a').scope]).toEqual([scope, undefined]);
    says(1, working());
    expect([calls(1, 'a').scope, trafficOf(scope).calls.length]).toEqual([undefined, 1]);
  });

  it('if it is the one invoke that the page has announced', () => {
    const { open, says, calls } = coreLogic();
    const { scope } = open();
    says(1, { kind: 'invoking', requestId: scope.id, channel: 'a' });
    const owners = [calls(1, 'b'), calls(1, 'a', [], 'send'), calls(1, 'a'), calls(1, 'a')].map((call) => call.scope);
    expect(owners).toEqual([undefined, undefined, scope, undefined]);
  });

  it('not after the page has loaded a new document', () => {
    const { open, says, calls } = coreLogic();
    says(1, working(open().scope));
    says(1, { kind: 'hello' });
    expect(calls(1, 'a').scope).toBe(undefined);
  });

  it('also if nothing handles it', () => {
    const { open, says, misses } = coreLogic();
    const { scope } = open();
    says(1, working(scope));
    misses(1, 'typo');
    expect(trafficOf(scope).unhandled).toMatchObject({ channel: 'typo', window: 1 });
  });

  it('and keeps that busy until its handler has finished', () => {
    const { tap, open, says, calls } = coreLogic();
    const { scope } = open();
    says(1, working(scope));
    const call = calls(1, 'a');
    expect(scope.isBusy).toBe(true);
    tap.end(call);
    expect(scope.isBusy).toBe(false);
  });
});

describe('a call with no request id', () => {
  const tiesOf = (requests, call) =>
    call.within?.(() => ['suspected', 'adopted', 'traced'].filter((tie) => requests.current(tie)));

  it("is only a suspect of code that has had its turn in that page, and nobody's before", () => {
    const { requests, open, says, calls } = coreLogic();
    const { scope } = open();
    trafficOf(scope).page = { window: 1, given: 'code' };
    expect(tiesOf(requests, calls(1, 'a'))).toBe(undefined);
    says(1, working(scope));
    says(1, working());
    const call = calls(1, 'a');
    expect([call.scope, tiesOf(requests, call), trafficOf(scope).suspects]).toEqual([undefined, ['suspected'], [call]]);
  });

  it('is adopted by an action, unless the page polls that channel or another request expects a call', () => {
    const { requests, open, calls } = coreLogic();
    trafficOf(open().scope).page = { window: 1, given: 'input', polled: new Set(['tick']) };
    expect(tiesOf(requests, calls(1, 'a'))).toEqual(['suspected', 'adopted']);
    expect(tiesOf(requests, calls(1, 'tick'))).toEqual(['suspected']);
    trafficOf(open().scope).expectsCall = true;
    expect(tiesOf(requests, calls(1, 'a'))).toEqual(['suspected']);
  });
});

describe('the call that a request has asked for', () => {
  function expecting(sendsIds, ...argumentLists) {
    const logic = coreLogic();
    const matcher = new CallMatcher(logic.tap);
    const expected = { type: 'invoke', channel: 'a', window: 1, sendsIds };
    const arrivals = argumentLists.map((args) => matcher.expect({ ...expected, args, scope: logic.open().scope }));
    return { ...logic, arrivals };
  }

  it("is not mistaken for the UI's identical one, where the page sends ids", () => {
    const { says, calls, arrivals } = expecting(true, [1]);
    expect([calls(1, 'a', [1]).fromHarness, arrivals[0].call]).toEqual([undefined, undefined]);
    says(1, working(arrivals[0].expected.scope));
    const call = calls(1, 'a', ['changed']);
    expect(arrivals[0]).toMatchObject({ call, isOurs: true, hasOtherArgs: true });
  });

  it('is known by its arguments in a page that sends none, with undefined at the end ignored', () => {
    const { calls, arrivals } = expecting(false, [1], [2]);
    const [second, first] = [calls(1, 'a', [2, undefined]), calls(1, 'a', [1])];
    expect(arrivals.map(({ call, isOurs }) => [call, isOurs])).toEqual([
      [first, true],
      [second, true],
    ]);
  });
});
