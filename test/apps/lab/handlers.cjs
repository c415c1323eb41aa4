const { ipcMain } = require('electron');
const { defineHandler, instrumentedHandleEnvelope, instrumentedOn } = require('electron-dev-harness/main');
const { inspect } = require('node:util');
const { z } = require('zod');
const { AWKWARD_NAMES } = require('./channels.cjs');

// Tests read this through /test/execute.
const lab = (globalThis.lab = { count: 0, notes: [], gates: [] });

function failWith(message) {
  throw Object.assign(new RangeError(message, { cause: new Error('the cause') }), { code: 'E_LAB' });
}
const evaluate = (_event, js) => new Function('require', `return (${js})`)(require);

ipcMain.handle('echo', (_event, ...args) => args);
ipcMain.handle('inspect', (event, ...args) => ({
  from: event.sender.id,
  args: inspect(args, { breakLength: Infinity }),
}));
ipcMain.handle('count', () => ++lab.count);
ipcMain.handle('evaluate', evaluate);
instrumentedHandleEnvelope('evaluate-wrapped', evaluate);
ipcMain.handle('throw', async (_event, message) => failWith(message));
instrumentedHandleEnvelope('throw-wrapped', async (_event, message) => failWith(message));
ipcMain.handle('login', (_event, secret) => failWith(`wrong: ${secret}`));
ipcMain.handle('never', () => new Promise((resolve) => lab.gates.push(resolve)));
ipcMain.handle('gate', (_event, message) =>
  new Promise((resolve) => lab.gates.push(resolve)).then(() => failWith(message)),
);
ipcMain.handle('undeclared', () => ++lab.count);
ipcMain.handle('notes:addOld', () => 'old');
ipcMain.handle('both', () => 'invoked');
for (const name of AWKWARD_NAMES) ipcMain.handle(name, () => name);

defineHandler({
  channel: 'notes:add',
  description: 'Add a note.',
  category: 'notes',
  input: z.object({
    text: z.string(),
    tags: z.array(z.object({ name: z.string() })).default([]),
    due: z.date().optional(),
  }),
  example: { text: "Bob's note" },
  handler: (_event, note) => note,
});
defineHandler({
  channel: 'notes:list',
  input: z.object({ limit: z.int().default(5) }),
  handler: (_event, input) => input,
});

instrumentedOn('note', (_event, ...args) => lab.notes.push(args));
ipcMain.on('both', () => lab.notes.push(['both']));
ipcMain.on('undeclared-note', () => ++lab.count);
ipcMain.on('note-throws', (_event, message) => failWith(message));
instrumentedOn('note-throws-wrapped', async (_event, message) => failWith(message));
