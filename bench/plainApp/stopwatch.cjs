// For any app, by way of NODE_OPTIONS: notes when its first window has loaded a page, and ends it.
if (process.type === 'browser') {
  const { BENCH_REPORT } = process.env;
  // Electron's own modules exist from the next tick.
  process.nextTick(() => {
    const { app } = require('electron');
    app.on('web-contents-created', (_event, contents) =>
      contents.on('did-finish-load', () => {
        if (/^(?:about|devtools|chrome-extension):/.test(contents.getURL())) return;
        const report = {
          sinceProcessStart: process.uptime() * 1000,
          loadedAt: Date.now(),
          hasHarness: Symbol.for('electron-dev-harness.server') in globalThis,
        };
        // In a file, since a launcher may hide the output. That of a later window is not read.
        require('node:fs').appendFileSync(BENCH_REPORT, `${JSON.stringify(report)}\n`);
        setImmediate(() => app.exit());
      }),
    );
  });
}
