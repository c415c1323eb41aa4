// What the harness is measured against, inside the same app.
const { once } = require('node:events');
const { createServer } = require('node:http');

/** `/proxy/CHANNEL` makes one `executeJavaScript` for each request. Any other path echoes the body. */
exports.servePeers = async ({ webContents }) => {
  const server = createServer((request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', async () => {
      const value = JSON.parse(Buffer.concat(chunks).toString());
      const channel = /^\/proxy\/(.+)/.exec(request.url)?.[1];
      const script = channel && `window.api.invoke(${JSON.stringify(channel)}, ${JSON.stringify(value)})`;
      response.end(JSON.stringify({ ok: true, data: script ? await webContents.executeJavaScript(script) : value }));
    });
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
};
