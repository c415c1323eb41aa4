import { openApp } from './benchApp.js';

const MEMORY_CHANNELS = 1000;
const CALLS_PER_FLOOD = 50_000;

/** Main's memory at rest and after each of two floods, in which every call fails and logs two-byte text. */
async function memoryUnderFloods(runtime, harness) {
  const { app, page, close } = await openApp(runtime, { channels: MEMORY_CHANNELS, harness });
  const megabytes = () =>
    app.evaluate(async () => {
      for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setImmediate(resolve, globalThis.gc()));
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return (heapUsed + arrayBuffers) / 1e6;
    });
  const flood = () =>
    page.evaluate(
      async ([calls, channels]) => {
        for (let count = 0; count < calls; count++) {
          const reply = await window.api.invoke(`echo-${count % channels}`, { log: `${count} ${'語 '.repeat(250)}` });
          if (reply.code !== 'RUNTIME') throw new Error('The flood did not reach its handler.');
        }
      },
      [CALLS_PER_FLOOD, MEMORY_CHANNELS],
    );
  const readings = [await megabytes(), await flood().then(megabytes), await flood().then(megabytes)];
  await close();
  return readings;
}

export async function benchMemory(runtime) {
  const [withHarness, without] = [await memoryUnderFloods(runtime, true), await memoryUnderFloods(runtime, false)];
  for (const [index, mb] of withHarness.entries()) {
    const peer = without[index];
    console.log(
      `Main's memory after ${index * CALLS_PER_FLOOD} calls, to no harness: ${(mb / peer).toFixed(1)}×, ${(mb - peer).toFixed(1)} MB more`,
    );
  }
}
