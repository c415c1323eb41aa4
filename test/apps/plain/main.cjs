// An app that has never heard of the harness.
require('./handlers.cjs');
const { openWindow } = require('./windows.cjs');

openWindow();
