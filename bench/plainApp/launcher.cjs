const [command, ...args] = process.argv.slice(2);
require('node:child_process').spawn(command, args, { stdio: 'inherit' });
