// What the harness is measured against, inside the same app.
const { once } = require('node:events');
const { createServer } = require('node:http');

/**
 * `/proxy/CHANNEL` makes one `executeJavaScript` for each request. `/bare/CHANNEL` does so by the quickest way known: on
 * the frame, and with text in both directions. Any other path echoes the body.
 */
exports.servePeers = async ({ webContents }) => {
  const server = createServer((request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', async () => {
      const body = Buffer.concat(chunks).toString();
      const [, way, name] = request.url.split('/');
      const channel = JSON.stringify(name);
      if (way === 'bare') {
        const script = `window.api.invoke(${channel}, JSON.parse(${JSON.stringify(body)})).then(JSON.stringify)`;
        return response.end(`{"ok":true,"data":${await webContents.mainFrame.executeJavaScript(script)}}`);
      }
      const value = JSON.parse(body);
      const script = way === 'proxy' && `window.api.invoke(${channel}, ${JSON.stringify(value)})`;
      response.end(JSON.stringify({ ok: true, data: script ? await webContents.executeJavaScript(script) : value }));
    });
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
};
