const { defineChannels } = require('electron-dev-harness/ipc');

exports.AWKWARD_NAMES = [
  'a/b.c d',
  'größe:日本語😀',
  "'); globalThis.pwned = 1; ('",
  '100%',
  'a?b#c',
  '../up',
  'ends/',
  '__proto__',
];

exports.channels = defineChannels({
  invoke: [
    ...['echo', 'inspect', 'count', 'evaluate', 'evaluate-wrapped', 'throw', 'throw-wrapped', 'never', 'gate'],
    ...['notes:add', 'notes:addOld', 'notes:list', 'unhandled', 'both', 'login'],
    ...exports.AWKWARD_NAMES,
  ],
  send: ['note', 'note-throws', 'note-throws-wrapped', 'unheard', 'both'],
  receive: ['pushed'],
});

exports.metadata = {
  echo: { description: 'Send the arguments back.', category: 'Basics', args: '...unknown[]', example: [1, "it's"] },
  note: { description: 'Send a note text.', category: 'notes', example: '{"text":"hi"}' },
  'notes:addOld': { description: 'Add a note by position.', category: 'notes', prefer: 'notes:add' },
};
