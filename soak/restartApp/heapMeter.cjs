// Loaded into `run`. Its resident size rises and falls with V8's whims, so this tells what is really kept.
process.on('message', () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send((heapUsed + external) / 2 ** 20);
});
