import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';

export interface Shell {
  pid: number | undefined;
  run(line: string): void;
  kill(): void;
}

const IS_WINDOWS = process.platform === 'win32';

/** A real shell on pipes. There is no TTY, so full-screen programs do not work. */
export function startShell(onOutput: (text: string) => void, onExit: (status: string) => void): Shell {
  const child = IS_WINDOWS ? spawn('cmd.exe', ['/q'], { cwd: homedir(), windowsHide: true }) : spawnPosixShell();
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', onOutput);
  // Writing to a shell that has just exited fails, and its exit is reported anyway.
  child.stdin?.on('error', () => {});

  const kill = (): void => {
    if (!IS_WINDOWS) child.stdio[3]?.destroy();
    else if (child.exitCode === null) spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
  };
  child.once('error', (error) => onExit(error.message));
  child.once('exit', (code, signal) => {
    kill();
    onExit(signal ?? `code ${code}`);
  });
  return { pid: child.pid, run: (line) => void child.stdin?.write(`${line}\n`), kill };
}

function spawnPosixShell(): ChildProcess {
  const shell = existsSync('/bin/bash') ? '/bin/bash --norc --noediting' : '/bin/sh';
  // Descriptor 3 is a lifeline. When it closes, even because the app was killed, the shell and its children end too.
  const lifeline = '(read _ <&3; kill -KILL 0) >/dev/null &';
  // Interactive, so that a syntax error does not end it. Its complaint that there is no TTY is dropped.
  const child = spawn('/bin/sh', ['-c', `${lifeline} exec ${shell} -i 3<&-`], {
    cwd: homedir(),
    detached: true,
    env: { ...process.env, TERM: 'dumb', HISTFILE: '/dev/null' },
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  child.stdin?.write('PS1= PS2=; exec 2>&1\n');
  return child;
}
