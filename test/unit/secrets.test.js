import fc from 'fast-check';
import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { Redactor } from '../../src/shared/secrets/redactor.ts';
import { anyText, SEED } from '../support/arbitraries.js';

const redactor = new Redactor();
redactor.add({ keys: ['pin_code'] });

it.each([
  'password',
  'newPassword',
  'password_confirmation',
  'accessToken',
  'GITHUB_TOKEN',
  'api_key',
  'X-Api-Key',
  'apikey',
  'Authorization',
  'clientSecret',
  'privateKey',
  'set-cookie',
  'refreshTokens',
  'pass',
  'DB_PASS',
  'SECRET_KEY_BASE',
  'privateKeyPem',
  'apiKeyOpenAI',
  'pinCode',
])('masks %s', (key) => {
  expect(redactor.json({ [key]: { deep: 'x' } })).toEqual({ [key]: '[redacted]' });
});

it.each([
  'tokenCount',
  'tokens',
  'maxTokens',
  'tokenizer',
  'key',
  'hotkeys',
  'author',
  'secretary',
  'bypass',
  'apiKeyCount',
  'passed',
  'pin',
])('keeps %s', (key) => {
  expect(redactor.json({ [key]: 'x' })).toEqual({ [key]: 'x' });
  expect(redactor.text(`${key}=x`)).toBe(`${key}=x`);
});

it('masks a value that its neighbour names', () => {
  const state = (secret) => ({
    headers: [
      ['authorization', secret],
      ['accept', 'x'],
    ],
    fields: [
      { name: 'Cookie', value: secret },
      { name: 'Accept', value: 'x' },
    ],
    argv: ['--token', secret, '--password', '--verbose', 'x'],
    columns: ['password', 'email'],
  });
  expect(redactor.json(state('abc'))).toEqual(state('[redacted]'));
});

it('masks keys that hold a secret, and loses none of them', () => {
  expect(redactor.json({ '/a?token=x': 1, '/a?token=y': 2 })).toEqual({
    '/a?token=[redacted]': 1,
    '/a?token=[redacted] (1)': 2,
  });
});

it('shows that a secret is unset', () => {
  const state = { token: null, hasPassword: true, apiKey: { $js: 'undefined' } };
  expect(redactor.json(state)).toEqual(state);
});

it.each([
  ['GET /a?user=1&token=abc&page=2', 'GET /a?user=1&token=#&page=2'],
  ['{"password":"a \\" b","id":1}', '{"password":"#","id":1}'],
  ['{"credentials":{"a":"}","b":[1]},"id":1}', '{"credentials":#,"id":1}'],
  ['{"token":123,"id":1}', '{"token":#,"id":1}'],
  ["{ apiKey: 'abc', id: 1 }", "{ apiKey: '#', id: 1 }"],
  ["{ secret: Map(1) { 'a' => 'b' }, id: 1 }", '{ secret: #, id: 1 }'],
  ['Authorization: Basic dXNlcg==\r\nAccept: */*', 'Authorization: #\r\nAccept: */*'],
  ['Cookie: a=1; b=2\nnext', 'Cookie: #\nnext'],
  ['DB_PASSWORD = p@ss,word next', 'DB_PASSWORD = # next'],
  ['run --token abc --verbose', 'run --token # --verbose'],
  ['postgres://me:p@ss@host/db', 'postgres://me:#@host/db'],
  ['Authorization: Negotiate abc\nnext', 'Authorization: #\nnext'],
  ['password: correct horse battery', 'password: #'],
  ['{ password: 12, id: 1 }', '{ password: #, id: 1 }'],
  ['token: <Buffer 53 45> sent', 'token: # sent'],
  ['{"password":\n  "abc"}', '{"password":\n  "#"}'],
  ['[["a","1"],["authorization","abc"]]', '[["a","1"],["authorization","#"]]'],
  ['["--token","--verbose"]', '["--token","--verbose"]'],
  ['/etc/passwd: no such file', '/etc/passwd: no such file'],
  ['user%5Bpassword%5D=abc&a%5Bb%5D=1', 'user%5Bpassword%5D=#&a%5Bb%5D=1'],
  ['?auth%5Btoken%5D=abc', '?auth%5Btoken%5D=#'],
  ['{"next":"/a?key=0123456789abcdef","b":1}', '{"next":"/a?key=#","b":1}'],
  ["[ 'Authorization', 'Basic YW5uOnNlY3JldA==' ]", "[ 'Authorization', 'Basic #' ]"],
  ['Basic settings for Basic OpenAPI use', 'Basic settings for Basic OpenAPI use'],
  ["{ secret: 'one\\n' +\n    'two', id: 1 }", "{ secret: '#', id: 1 }"],
  ['sent Bearer abc123456.def', 'sent Bearer #'],
  ['user.pin_code=1234', 'user.pin_code=#'],
  ['url=https://a/?next=%2Fb%3Faccess_token%3Dabc%26x%3D1&y=2', 'url=https://a/?next=%2Fb%3Faccess_token%3D#&y=2'],
  ['"password": "cut off', '"password": "#'],
  ['token: null, at http://localhost:3010/a@b', 'token: null, at http://localhost:3010/a@b'],
])('masks the text %s', (text, expected) => {
  const masked = redactor.text(text);
  expect(masked).toBe(expected.replace('#', '[redacted]'));
  expect(redactor.text(masked)).toBe(masked);
});

it('masks any secret in JSON text, however often that was quoted again, and keeps the rest', () => {
  fc.assert(
    fc.property(anyText, anyText, fc.integer({ min: 1, max: 3 }), (before, after, levels) => {
      const quoted = (password) =>
        Array.from({ length: levels }).reduce((inner) => JSON.stringify(inner), { password, id: 'kept' });
      expect(redactor.text(quoted(`${before}SECRET${after}`))).toBe(quoted('[redacted]'));
    }),
    { seed: SEED, numRuns: 1000 },
  );
});

it.each([
  'a',
  'a.',
  '\\',
  'token=',
  'token="',
  'token=[',
  'token=[\\',
  '://a:',
  '--',
  ' ',
  'Bearer ',
  'a\\',
  'token: ',
  '--a ',
  '[',
  '[ ',
  '],',
  'a" ',
  'name:',
  'password: ',
  'password: a ',
  '┌│',
  'a key',
  'sk-',
  ' sk-',
  'eyJaaaaaaaa.',
  'npm_a',
  'https://',
  '-----BEGIN PRIVATE KEY-----',
  'Basic ',
  '%5B',
  '&a',
])('gets through a megabyte of %j', (unit) => {
  expect(redactor.text(`${unit.repeat(2 ** 20 / unit.length)}\npassword=SECRET`)).not.toContain('SECRET');
});

const TAIL = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';

it.each([
  ...['ghp_', 'github_pat_', 'glpat-', 'npm_', 'sk-', 'sk-ant-api03-', 'sk_live_', 'xoxb-', 'AIza', 'ya29.'].map(
    (start) => start + TAIL,
  ),
  `AKIA${TAIL.slice(0, 16).toUpperCase()}`,
  `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${TAIL}`,
])('masks a token by its shape, also where it was cut: %s', (token) => {
  expect(redactor.text(`sent ${token} twice`)).toBe('sent [redacted] twice');
  expect(redactor.text(`sent ${token.slice(0, -9)}…`)).toBe('sent [redacted]…');
});

it.each([
  'npm_package_devDependencies_electron_builder_version',
  'class sk-folding-cube-with-a-long-name',
  'task-ID-0123456789abcdefghijklmnop',
  'http://localhost:51…',
  'ssh://git@example.test/x.git',
  'STORAGE_KEY=notes',
])('leaves %s alone', (text) => expect(redactor.text(text)).toBe(text));

it('masks a known password wherever a text was cut, and in the spellings of JSON and URLs', () => {
  const password = 'c0rrect "horse"&battery';
  const knowing = new Redactor();
  knowing.notePassword(password);
  for (let length = 4; length < password.length; length++)
    expect(knowing.text(`tried ${password.slice(0, length)}…`)).toBe('tried [redacted]…');
  expect(knowing.text(String(new URLSearchParams({ pw: password })))).toBe('pw=[redacted]');
  expect(knowing.text(`${JSON.stringify([password])} /${encodeURIComponent(password)}`)).toBe(
    '["[redacted]"] /[redacted]',
  );
});

it.each([
  ['auth:sign-in', '[redacted]'],
  ['user/logIn', '[redacted]'],
  ['catalog-index', 'b'],
  ['setLoginItemSettings', 'b'],
])('the second string of %s is %s', (channel, shown) => {
  expect(redactor.callArguments(channel, ['a', 'b'])).toEqual(['a', shown]);
});

it('masks a private key that inspect has split, also where it was cut', () => {
  const pem = `-----BEGIN PRIVATE KEY-----\n${`${'LEAK'.repeat(16)}\n`.repeat(3)}-----END PRIVATE KEY-----\n`;
  const text = inspect({ file: pem });
  for (const printed of [text, text.slice(0, 150), text.replaceAll('\n', '\n  app:db ')])
    expect(redactor.text(printed)).not.toContain('LEAK');
});

it('masks a pair or an option that is an argument by itself', () => {
  expect(redactor.callArguments('run', [['password', 'a'], '--token=two words'])).toEqual([
    ['password', '[redacted]'],
    '--token=[redacted]',
  ]);
});

it('masks a word after its label in a text, unless it is part of a sentence', () => {
  expect(redactor.labelledWords('got password hunter2, token expired.')).toBe('got password [redacted] token expired.');
});
