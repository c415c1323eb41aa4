import { describe, expect, it } from 'vitest';
import { hasLostParent } from '../../src/cli/run/signals.ts';
import { bareCodeLine } from '../../src/testing/features/execute/executeFailures.ts';
import { badJsonAdvice, quotingHint } from '../../src/shared/badJsonAdvice.ts';
import { windowsArguments } from '../support/windowsShell.js';

function adviceOn(text, platform = 'linux') {
  try {
    JSON.parse(text);
  } catch (error) {
    return badJsonAdvice(platform, text, error);
  }
  throw new Error(`${text} is JSON.`);
}

describe('the advice on a body that is not JSON', () => {
  it.each([
    ['{"a":1,}', 'comma before } or ]'],
    ['{"args":[1,2,]}', 'comma before } or ]'],
    ['{"a":1 "b":2}', 'A comma is missing before: "b":2}'],
    ['{"a":"x"\r\n"b":2}', 'A comma is missing before: "b":2}'],
    ['{"args":[1 2]}', 'A comma is missing before: 2]}'],
    ['{"args":[1}', 'wrong kind of bracket'],
    ['{"args":[1]', 'ends too soon'],
    ['{"a":"x', 'ends too soon'],
    ['{"a":', 'ends too soon'],
    [`{'a':'b'}`, 'not single ones'],
    ['{a:"b"}', 'each key in double quotes'],
    ['{“a”:1}', 'curly'],
    ['{"a":True}', 'no other bare words'],
    ['{"a":1 // one\n}', 'comments'],
    ['{"a":"x\ny"}', 'as \\n'],
    ['{"path":"C:\\Users"}', 'backslash twice'],
    ['{"a":"x,}" "b":1}', 'A comma is missing'],
    ['title=x&done=1', 'That is a form'],
    [String.raw`{\"a\":1}`, 'this shell needs none'],
    ['{a:b}', 'inside single quotes for the shell'],
    ['notes.md', `-d '"text"'`],
  ])('%s names its mistake', (text, advice) => {
    expect(adviceOn(text)).toContain(advice);
  });

  it('does not blame the shell for a mistake of syntax', () => {
    for (const text of ['{"a":1,}', '{"a":1 "b":2}', '[1 2]'])
      expect(adviceOn(text, 'win32')).not.toMatch(/-d |shell/i);
  });

  it('gives cmd a form that works, and not the one that it has just spoilt', () => {
    const [, , arrived] = windowsArguments(`curl -d '{"args":["notes.md"]}'`);
    const advice = adviceOn(arrived, 'win32');
    expect(advice).not.toContain("-d '");
    expect(JSON.parse(windowsArguments(/In cmd, write (-d \S+)\./.exec(advice)[1])[1])).toEqual({ key: 'value' });
  });

  it.each(['{args:[notes.md]}', 'notes.md', 'C:\\notes'])('names PowerShell for %s on Windows', (text) => {
    expect(adviceOn(text, 'win32')).toContain('curl.exe --%');
  });
});

it('speaks of Windows shells on Windows alone', () => {
  const address = { port: 3010, needsToken: false };
  expect([quotingHint('darwin'), quotingHint('win32')]).toEqual([undefined, expect.stringContaining('curl.exe --%')]);
  expect(bareCodeLine('darwin', address, '/test/execute')).toContain('<<');
  expect(windowsArguments(bareCodeLine('win32', address, '/test/execute?process=main'))).toEqual([
    ...['curl.exe', 'localhost:3010/test/execute?process=main'],
    ...['-H', 'Content-Type: text/javascript', '--data-binary', '@code.js'],
  ]);
});

it('on Windows, knows that a parent has died although ppid stays', () => {
  const neverAPid = 2 ** 30;
  expect([hasLostParent('win32', process.pid), hasLostParent('win32', neverAPid)]).toEqual([false, true]);
});
