import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { createApp } from '../support/appFolder.js';
import { remove } from '../support/launch.js';

const IMPORTS = `
  import { defineChannels, defineMetadata, fail, ok } from 'electron-dev-harness/ipc';
  import { defineHandler, instrumentedHandleEnvelope, instrumentedOn } from 'electron-dev-harness/main';
  import { connect, HarnessError } from 'electron-dev-harness/client';
  import { exposeBridge } from 'electron-dev-harness/preload';
  import { startTestingServer } from 'electron-dev-harness/testing';
  import { z } from 'zod';
  export const channels = defineChannels({ invoke: ['notes:add', 'notes:list'], send: ['ping'], receive: ['changed'] });`;

const REGISTER = `
  declare module 'electron-dev-harness/ipc' {
    interface Register { channels: typeof channels; category: 'notes' }
  }`;

const RIGHT = [
  `exposeBridge(channels);`,
  `instrumentedHandleEnvelope('notes:list', (event, limit) => (event.sender.id > limit ? ok(1) : fail('CONFLICT', 'why')));`,
  `instrumentedOn('ping', (event) => event.reply('changed'));`,
  `defineHandler({ channel: 'notes:add', category: 'notes', input: z.object({ text: z.string() }), handler: (_event, { text }) => text.length });`,
  `const plain = { 'notes:add': { description: 'Add.', category: 'notes', prefer: 'notes:list' } }; void startTestingServer({ channels, metadata: plain });`,
  `void startTestingServer({ channels, metadata: defineMetadata({ ping: { category: 'notes', example: { a: 1 } } }) });`,
  `void startTestingServer();`,
  `void connect({ port: 1 }).then(async (app) => [(await app.invoke<number>('a', 1)).toFixed(), (await app.logs({ level: 'warn' })).entries[0]?.msg.trim()]);`,
  `void connect().then((app) => [app.execute('1', { process: 'main' }), app.with({ window: 2 }).select({ selector: 'a', value: 'b' })], (error) => error instanceof HarnessError && error.recovery);`,
  `void window.api.invoke('notes:list'); window.api.send('ping', 1); window.api.on('changed', (count: number) => count)();`,
  `window.__devHarnessState = () => ({ sync: true });`,
];

const MISSPELT = [
  `instrumentedHandleEnvelope('notes:lsit', () => 1);`,
  `instrumentedHandleEnvelope('ping', () => 1);`,
  `instrumentedOn('pnig', () => {});`,
  `defineHandler({ channel: 'notes:ad', handler: () => 1 });`,
  `defineHandler({ channel: 'notes:add', category: 'ntoes', handler: () => 1 });`,
  `defineMetadata({ 'notes:ad': {} });`,
  `defineMetadata({ ping: { category: 'ntoes' } });`,
  `defineMetadata({ ping: { prefer: 'pnig' } });`,
  `const loose = { ping: {}, pnig: {} }; void startTestingServer({ metadata: loose });`,
  `const fixed = { ping: { category: 'ntoes' } } as const; void startTestingServer({ metadata: fixed });`,
  `void startTestingServer({ metadata: { ping: { category: 'ntoes' } } });`,
  `void window.api.invoke('notes:lsit');`,
  `window.api.send('notes:list');`,
  `window.api.on('chagned', () => {});`,
];

const WRONG_IN_ANY_APP = [
  `fail('ENOENT', 'why');`,
  `void connect().then((app) => app.logs({ level: 'loud' }));`,
  `void connect().then((app) => app.fill({ selector: 'a' }));`,
  `void connect().then(async (app) => (await app.health()).prot);`,
  `defineHandler({ channel: 'notes:add', input: z.object({ text: z.string() }), handler: (_event, input) => input.txet });`,
];

/** The source lines that the compiler refuses, or the messages for faults elsewhere. */
async function refusedLines(files, options) {
  const folder = await createApp(files);
  onTestFinished(() => remove(folder));
  const { options: parsed } = ts.convertCompilerOptionsFromJson(
    {
      strict: true,
      skipLibCheck: true,
      target: 'es2023',
      types: ['node'],
      typeRoots: [inRoot('node_modules/@types')],
      ...options,
    },
    folder,
  );
  const program = ts.createProgram(
    Object.keys(files).map((name) => join(folder, name)),
    parsed,
  );
  const lines = ts
    .getPreEmitDiagnostics(program)
    .map(({ file, start, messageText }) =>
      file?.fileName.includes('harness-test-')
        ? file.text.split('\n')[file.getLineAndCharacterOfPosition(start).line]
        : ts.flattenDiagnosticMessageText(messageText, '\n'),
    );
  return [...new Set(lines)];
}

const BODY = [...RIGHT, ...MISSPELT, ...WRONG_IN_ANY_APP].join('\n');

describe.each([
  ['app.ts', { module: 'preserve' }],
  ['app.mts', { module: 'node16' }],
  ['app.cts', { module: 'node16' }],
])('in %s with %j', (name, options) => {
  it('a misspelt channel or category is a type error', async () => {
    expect(await refusedLines({ [name]: `${IMPORTS}${REGISTER}\n${BODY}` }, options)).toEqual([
      ...MISSPELT,
      ...WRONG_IN_ANY_APP,
    ]);
  });
});

it('an app that has not opted in may use any name', async () => {
  expect(await refusedLines({ 'app.ts': `${IMPORTS}\n${BODY}` }, { module: 'preserve' })).toEqual(WRONG_IN_ANY_APP);
});

it('an app with a bridge of its own keeps its own type for it', async () => {
  const app = `import { startTestingServer } from 'electron-dev-harness/testing';
    import { ok } from 'electron-dev-harness/ipc';
    declare global { interface Window { api: { read(): string } } }
    void startTestingServer(); ok(window.api.read());`;
  expect(await refusedLines({ 'app.ts': app }, { module: 'preserve', skipLibCheck: false })).toEqual([]);
});

it("the library guide's TypeScript compiles", async () => {
  const guide = await readFile(inRoot('docs/library.md'), 'utf8');
  const files = Object.fromEntries(
    Array.from(guide.matchAll(/```ts\n\/\/ (\S+\.ts)\n(.*?)```/gs), ([, name, code]) => [name, code]),
  );
  expect(Object.keys(files).length).toBeGreaterThan(3);
  expect(await refusedLines(files, { module: 'preserve' })).toEqual([]);
});
