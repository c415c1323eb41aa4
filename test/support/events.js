import { once } from 'node:events';
import { request } from 'node:http';
import { onTestFinished } from 'vitest';

/** Follows /dev/events. `events` grows as they come. */
export async function followEvents(port, query = '', headers = {}) {
  const asking = request({ host: '127.0.0.1', port, path: `/dev/events?${query}`, headers, agent: false });
  onTestFinished(() => asking.destroy());
  const [response] = await once(asking.end(), 'response');
  const events = [];
  let unread = '';
  response
    .setEncoding('utf8')
    .on('error', () => {})
    .on('data', (text) => {
      const blocks = (unread + text).split('\n\n');
      unread = blocks.pop();
      for (const block of blocks) {
        const field = (name) => new RegExp(`^${name}: (.*)`, 'm').exec(block)?.[1];
        if (field('data')) events.push({ event: field('event'), id: field('id'), data: JSON.parse(field('data')) });
      }
    });
  return { events, response, close: () => asking.destroy() };
}
