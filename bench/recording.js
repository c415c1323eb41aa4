// What each option costs. To measure any app that is running, give a call or an action that can be repeated:
//   BENCH_URL=http://localhost:3010/ui/click BENCH_BODY='{"name":"Settings"}' npm run bench -- recording
import { ok } from 'node:assert';
import { openApp } from './benchApp.js';
import { inTurns, reportRatio } from './figures.js';

const ROUNDS = 7;
const OPTIONS = ['effects', 'ran', 'profile'];

/** Times a request. `field` is what its reply must have. */
function timed(address, body, field) {
  const url = new URL(address);
  url.searchParams.set('timeout', '60000');
  if (OPTIONS.includes(field)) url.searchParams.set(field, 'true');
  const token = process.env.DEV_HARNESS_TOKEN;
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  return async () => {
    const startedAt = performance.now();
    const reply = await (await fetch(url, { method: 'POST', headers, body })).json();
    const ms = performance.now() - startedAt;
    ok(reply.ok && field in reply, JSON.stringify(reply));
    return ms;
  };
}

async function measure(address, body) {
  const plain = timed(address, body, 'ok');
  const contenders = OPTIONS.map((option) => [`With ${option}=true`, timed(address, body, option)]);
  contenders.push(['A reading of /debug/memory', timed(new URL('/debug/memory', address), undefined, 'data')]);

  // Before any option, since to count calls throws V8's optimised code away.
  const [plainTimes] = await inTurns(ROUNDS, [plain]);
  const firstMs = await timed(address, body, 'ran')();
  console.log(`The first request with ran=true, which reads the source maps: ${Math.round(firstMs)} ms`);
  for (const [name, request] of contenders) {
    const [times] = await inTurns(ROUNDS, [request]);
    reportRatio(`${name}, to the plain request`, times, plainTimes);
  }
}

export async function benchRecording(runtime) {
  const { BENCH_URL, BENCH_BODY } = process.env;
  if (BENCH_URL) return measure(BENCH_URL, BENCH_BODY);
  const { page, port, channel, close } = await openApp(runtime, { channels: 1, harness: true });
  try {
    await page.evaluate((name) => {
      const button = Object.assign(document.createElement('button'), { textContent: 'Call' });
      document.body.appendChild(button).onclick = () => window.api.invoke(name, 1);
    }, channel);
    await measure(`http://127.0.0.1:${port}/ui/click`, JSON.stringify({ name: 'Call' }));
  } finally {
    await close();
  }
}
