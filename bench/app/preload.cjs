const { defineChannels } = require('electron-dev-harness/ipc');
const { exposeBridge } = require('electron-dev-harness/preload');

const count = Number(process.argv.find((arg) => arg.startsWith('--channels=')).split('=')[1]);
const invoke = Array.from({ length: count }, (_, index) => `echo-${index}`);
exposeBridge(defineChannels({ invoke, send: ['note'] }));
