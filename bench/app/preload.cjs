const { defineChannels } = require('electron-dev-harness/ipc');
const { exposeBridge } = require('electron-dev-harness/preload');

const count = Number(process.argv.find((arg) => arg.startsWith('--channels=')).split('=')[1]);
exposeBridge(defineChannels({ invoke: Array.from({ length: count }, (_, index) => `echo-${index}`) }));
