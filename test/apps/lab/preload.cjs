const { exposeBridge } = require('electron-dev-harness/preload');
const { channels } = require('./channels.cjs');

exposeBridge(channels);
