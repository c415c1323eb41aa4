import { describe, expect, it } from 'vitest';
import { readMetadata, readSettings } from '../../src/shared/settings.ts';
import { Redactor } from '../../src/shared/secrets/redactor.ts';
import { Procedures } from '../../src/testing/core/ipc/procedures/procedures.ts';
import { Stats } from '../../src/testing/features/stats/stats.ts';
import { coreLogic } from '../support/scopes.js';

const nameIn = (channel, ...args) => new Procedures(new Redactor()).nameIn(channel, args);
const trpc = (id, path, type = 'query') => ({ method: 'request', operation: { id, type, path, context: {} } });

it.each([
  ['notes.add', 'rpc', 'notes.add', { text: 'Milk' }],
  ['user.profile', 'app:rpc', 'user.profile'],
  ['ping', 'rpc-electron', 'ping'],
  ['ping', 'api-call', 'ping'],
  ['GET_USER_BY_ID', 'ipc', 'GET_USER_BY_ID'],
  ['getAPIKeyById', 'rpc', 'getAPIKeyById'],
  ['notes.add', 'rpc', 'notes', 'add', 'Milk'],
  ['notes.add', 'rpc', 17, 'notes.add'],
  ['notes.add', 'rpc', '3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c', 'notes.add'],
  ['notes:list', 'toMain', 'notes:list'],
  ['getNotes', 'acme', 'getNotes'],
  ['minimize', 'window-control', 'minimize'],
  ['get', 'store', 'get', 'editor.fontSize'],
  ['notes.count', 'acme', { method: 'notes.count', params: [] }],
  ['notes.add', 'acme', { service: 'notes', method: 'add', args: [] }],
  ['tools/list', 'mcp:send', { jsonrpc: '2.0', id: 1, method: 'tools/list' }],
  ['saveNote', 'message', { action: 'saveNote', payload: 1 }],
  ['todos/toggled', 'store:dispatch', { type: 'todos/toggled', payload: 1 }],
  ['notes.byId', 'electron-trpc', trpc(1, 'notes.byId')],
  ['notes.byId', 'notes:send', { id: 1, method: 'query', params: { path: 'notes.byId' } }],
  ['notes.byId', 'trpc', { type: 'query', path: 'notes.byId', input: 1 }],
])('finds %s on %s', (name, channel, ...args) => expect(nameIn(channel, ...args)).toBe(name));

it.each([
  ['files:read', 'notes.md'],
  ['files:read', 'notes/add'],
  ['file', 'list.txt'],
  ['settings:get', 'editor.showTabs'],
  ['settings', 'editor.showTabs'],
  ['config', 'theme'],
  ['user:find', 'john.doe'],
  ['greet', 'john.doe'],
  ['message', 'hello'],
  ['send-message', 'stop'],
  ['theme-changed', 'reset'],
  ['log', 'saveFailed'],
  ['i18n', 'menu.save'],
  ['run-command', 'ls'],
  ['shell', { command: 'open', args: ['.'] }],
  ['checkout:pay', { method: 'card', params: {} }],
  ['http', { method: 'GET', url: '/notes', params: {} }],
  ['toast', { type: 'error', payload: 'No.' }],
  ['db:search', { type: 'query', path: '/home/ann' }],
  ['api', 'GET', '/notes'],
  ['rpc', { type: 'image/png' }],
  ['rpc', '/home/ann/notes'],
  ['rpc', 'C:\\notes'],
  ['rpc', 'notes.md'],
  ['rpc', 'https://example.com'],
  ['rpc', 'ann@example.com'],
  ['rpc', 'note_20431'],
  ['rpc', 'a3f9c2e1b7d4'],
  ['rpc', 'aZkQpWmXyTrBnLs'],
  ['rpc', `hf_${'abcdefghij'.repeat(3)}`],
  ['rpc', 'Buy some milk'],
  ['rpc', null],
])('takes nothing on %s for a name: %j', (channel, ...args) => expect(nameIn(channel, ...args)).toBe(undefined));

it('needs no verb once a channel has carried two names', () => {
  const procedures = new Procedures(new Redactor());
  const sent = ['user.profile', 'notes.add', 'notes.add', 'user.profile', 'notes.list', 'user.profile', 'milk'];
  const unnamed = sent.flatMap((name, index) => (procedures.nameIn('acme', [name]) ? [] : index));
  expect(unnamed).toEqual([0, 3, 6]);
});

it('goes by the metadata, and without that finds no name on a redacted channel', () => {
  const redactor = new Redactor();
  redactor.add({ channels: ['vault:rpc'] });
  const procedures = new Procedures(redactor);
  const places = { a: 1, b: 'head.op', c: '[1].op', rpc: false };
  for (const [channel, place] of Object.entries(places)) procedures.setPlace(channel, place);
  const calls = {
    a: [0, 'x y'],
    b: [{ head: { op: 7 } }],
    c: [0, { op: 'z' }],
    rpc: ['a.add'],
    'vault:rpc': ['a.add'],
  };
  const names = Object.entries(calls).map(([channel, args]) => procedures.nameIn(channel, args));
  expect(names).toEqual(['x y', '7', 'z', undefined, undefined]);
});

it("checks a metadata file's procedure, and leaves alone that of an app's own map", () => {
  expect(readMetadata({ a: { procedure: 0 }, b: { procedure: false }, c: { procedure: '0.op' } }).c.procedure).toBe(
    '0.op',
  );
  expect(() => readMetadata({ a: { procedure: ['op'] } })).toThrow('metadata.a.procedure: must be');
  expect(readSettings({ metadata: { a: { procedure: {} } } }, {}).metadata.a).toEqual({ procedure: {} });
});

it('counts at most 500 procedures of a channel, and all of its calls', () => {
  const { tap, calls } = coreLogic();
  const stats = new Stats(tap, new Redactor());
  for (let id = 0; id < 600; id++) tap.end(calls(1, 'rpc', [{ jsonrpc: '2.0', method: `m${id}` }]));
  const { procedures, droppedProcedures } = stats.proceduresOf('rpc');
  expect([procedures.length, droppedProcedures, stats.of('invoke', 'rpc').calls]).toEqual([500, 100, 600]);
});

describe('a push', () => {
  function sending(channel, ...args) {
    const { tap, calls, says } = coreLogic();
    const stats = new Stats(tap, new Redactor());
    const call = calls(1, channel, args, 'send');
    let result;
    for (const name of ['ended', 'answeredLate']) tap.on(name, () => ({ result } = call));
    if (!call.awaitsAnswer) tap.end(call);
    const answers = (window, on, ...pushed) => {
      const push = { window, channel: on, args: pushed };
      tap.notePush(push);
      return push.replyTo === call;
    };
    return { call, calls, says, answers, result: () => result, stats: () => stats.of('send', channel) };
  }
  const request = { id: 7, method: 'notes.add', params: [] };

  it.each([
    [
      ['rpc', request],
      ['rpc', { id: 7, result: 'ok' }],
    ],
    [
      ['rpc', request],
      ['rpc-reply', { id: 7, data: 'ok' }],
    ],
    [
      ['rpc', request],
      ['rpc:reply:7', 'ok'],
    ],
    [
      ['rpc', 7, 'notes.add'],
      ['rpc-response', 7, null, 'ok'],
    ],
    [
      ['notes:add', { requestId: 'a-1' }],
      ['notes:added', { requestId: 'a-1', result: 'ok' }],
    ],
    [
      ['notes:add', { replyChannel: 'once-81' }],
      ['once-81', 'ok'],
    ],
  ])('answers %j with %j', (sent, pushed) => {
    const { answers, result, stats } = sending(...sent);
    expect([answers(1, ...pushed), result(), answers(1, ...pushed)]).toEqual([true, 'ok', false]);
    expect(stats()).toMatchObject({ calls: 1, errors: 0 });
  });

  it.each([
    ['to another page', 2, 'rpc', { id: 7, result: 1 }],
    ['with another id', 1, 'rpc', { id: 8, result: 1 }],
    ['about a record with that id', 1, 'notes:changed', { id: 7, data: 1 }],
    ['on a channel for such a record', 1, 'notes:7', 1],
    ['about progress', 1, 'rpc', { id: 7, percent: 50 }],
    ["that is main's own request", 1, 'rpc', { id: 7, method: 'confirm', data: 1 }],
  ])('%s is no reply', (_what, ...push) => expect(sending('rpc', request).answers(...push)).toBe(false));

  it('is awaited once the procedure has had one, and not before', () => {
    const { call, calls, answers } = sending('rpc', request);
    answers(1, 'rpc', { id: 7, result: 1 });
    const later = [request, { ...request, method: 'notes.remove' }].map((each) => calls(1, 'rpc', [each], 'send'));
    expect([call, ...later].map(({ awaitsAnswer }) => awaitsAnswer)).toEqual([false, true, false]);
  });

  it('is no longer awaited by a new document, and the wait is not timed', () => {
    const { says, answers, stats } = sending('electron-trpc', trpc(1, 'notes.list'));
    expect(stats().pending).toBe(1);
    says(1, { kind: 'hello' });
    expect([stats().pending, stats().maxMs]).toEqual([undefined, null]);
    expect(answers(1, 'electron-trpc', { id: 1, result: { data: 1 } })).toBe(false);
  });

  it('of a subscription may come many times, and may be its failure', () => {
    const { answers, stats } = sending('electron-trpc', trpc(1, 'notes.changes', 'subscription'));
    const replies = [
      { result: { type: 'data' } },
      { result: { type: 'data' } },
      { error: { message: 'Gone.' } },
      { result: {} },
    ];
    expect(replies.map((reply) => answers(1, 'electron-trpc', { id: 1, ...reply }))).toEqual([true, true, true, false]);
    expect(stats()).toMatchObject({ calls: 1, errors: 1, lastError: 'Gone.' });
  });
});
