// As a dev server does after a rebuild, each line on its input signals Electron and starts the next.
const { spawn } = require('node:child_process');

const [program, ...args] = process.argv.slice(2);
const start = () => spawn(program, args, { stdio: ['ignore', 1, 2] });
let child = start();
process.stdin.on('data', () => {
  child.kill();
  child = start();
});
