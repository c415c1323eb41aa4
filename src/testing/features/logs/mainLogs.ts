import { app } from 'electron';
import { subscribe } from 'node:diagnostics_channel';
import type { Level } from '../../../shared/logBuffer.js';
import { onExit } from '../../../shared/onExit.js';
import { LOAD_ERROR_LINE } from '../../core/electronInternals.js';
import type { Core } from '../../core/feature.js';
import { watchCalls } from '../../core/listeners.js';
import type { AppLogs } from './appLogs.js';
import { formatConsole, uncaught } from './formatConsole.js';
import { PINO_CHANNEL, pinoRecord, type PinoMessage } from './output/jsonRecord.js';
import { claimPrint, isAwaitingPrint, onConsoleCall, tapOutput } from './output/outputTap.js';
import { Speaker } from './speaker.js';

/** Listens through diagnostics channels and monitors, so no error is handled in the app's place. */
export function captureMainLogs(logs: AppLogs, { redactor, places, gateway }: Core): void {
  const main = new Speaker(logs, places, { source: 'main', pid: process.pid });

  tapOutput({
    announce: (_fd, text) => gateway.notePrinted(text),
    hear(fd, text) {
      // It may be passing on what a utility process has printed.
      logs.readOthers();
      main.write(fd, text);
    },
  });
  onExit(() => main.flush());

  let isLoadErrorNext = false;
  const captureCall = (level: Level, args: unknown[]): void => {
    // Electron prints its stack and then throws it, so it is logged as uncaught.
    const isLoadError = isLoadErrorNext;
    isLoadErrorNext = args[0] === LOAD_ERROR_LINE;
    if (isLoadError) return claimPrint(args);
    main.flush([level === 'warn' || level === 'error' ? 2 : 1]);
    main.say(() => {
      const { text, needsAppCode, labelled } = formatConsole(args, redactor);
      if (!needsAppCode && !isAwaitingPrint()) return (claimPrint(args), { level, msg: text });
      return void claimPrint(args, (printed) =>
        main.say(() => ({ level, msg: needsAppCode && !labelled ? (printed ?? text) : text })),
      );
    });
  };
  onConsoleCall(captureCall);
  // The one method that publishes on no channel.
  watchCalls(console, 'dir', { before: (_console, [value]) => captureCall('info', [value]) });

  subscribe(PINO_CHANNEL, (message) => {
    const { result } = message as PinoMessage;
    if (result === undefined) return;
    main.say(() => {
      const record = pinoRecord(message as PinoMessage);
      logs.echoes.expectRecord(result, record.msg);
      // A transport prints from a thread, past the tap.
      gateway.notePrinted(result, record.msg);
      return record;
    });
  });
  // It does not hear a rejection or a load error. The `uncaught` feature logs those.
  process.on('uncaughtExceptionMonitor', (error) => {
    if (logs.threadErrors.delete(error)) return;
    main.say(() => uncaught(error, redactor));
  });
  app.on('child-process-gone', (_event, { type, name, reason, exitCode }) => {
    if (reason === 'clean-exit') return;
    const msg = `The ${name ?? type} process is gone (${reason}, exit code ${exitCode}).`;
    logs.readOthers();
    main.say(() => ({ level: 'error', msg, fields: { kind: 'crash' } }));
  });
}
