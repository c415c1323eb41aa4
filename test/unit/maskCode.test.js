import { expect, it } from 'vitest';
import { Redactor } from '../../src/shared/secrets/redactor.ts';
import { maskCode } from '../../src/testing/features/signatures/maskCode.ts';

it.each([
  `s.replace(/['"]/g, ''); const password = 'X';`,
  `config.set('apiKey', 'X')`,
  `headers.set('Authorization', 'X')`,
  `const password = options.pw || 'X', user = 'ann'`,
  `connect(options.password ?? 'X')`,
  `[{ name: 'apiKey', value: 'X' }]`,
  `{ 'x-api-key': "X", accept: 'text/html' }`,
  `(user: string, password: string, token: string = 'X')`,
  `if (password === 'X') log('wrong')`,
  `const token = isTest ? 'X' : read('file')\nconst mode = 'dev'`,
  'const secret = `X` // password: X',
  `const password = 'X`,
  `typeof token !== 'string'`,
  `input.type = hide ? 'password' : 'text'`,
  `{ kind: 'password', label: 'Enter it' }`,
])('masks only each X of %s', (code) => {
  expect(maskCode(new Redactor(), code)).toBe(code.replaceAll('X', '[redacted]'));
});
