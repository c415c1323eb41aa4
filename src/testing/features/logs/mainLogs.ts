import { app } from 'electron';
import { subscribe } from 'node:diagnostics_channel';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../ipc/envelope.js';
import type { Level, LogBuffer, LogRecord } from '../../../shared/logBuffer.js';
import type { Core } from '../../core/feature.js';
import { watchCalls } from '../../core/listeners.js';
import { formatConsole } from './formatConsole.js';
import { PINO_CHANNEL, pinoRecord, type PinoMessage } from './pinoRecord.js';
import { isAwaitingPrint, onPrinted } from './printedText.js';

const CONSOLE_LEVELS: Record<string, Level> = {
  debug: 'debug',
  log: 'info',
  info: 'info',
  warn: 'warn',
  error: 'error',
};

/** Listens through diagnostics channels and monitors, so no error is handled in the app's place. */
export function captureMainLogs(logs: LogBuffer, { redactor, places, gateway }: Core): void {
  // The console greys some frames.
  const mapStacks = (text: string): string =>
    text.includes('  at ') ? places.inText(stripVTControlCharacters(text)) : text;
  const capture = (read: () => Omit<LogRecord, 'source'> | undefined): void => {
    try {
      const record = read();
      if (record) logs.add({ ...record, msg: mapStacks(record.msg), source: 'main' });
    } catch (error) {
      logs.add({ level: 'warn', source: 'main', msg: `A log line could not be read: ${messageOf(error)}` });
    }
  };
  const captureCall = (level: Level, args: unknown[]): void =>
    capture(() => {
      const { text, needsAppCode, labelled } = formatConsole(args, redactor);
      if (!needsAppCode && !isAwaitingPrint() && !gateway.isRun) return { level, msg: text };
      return void onPrinted((printed) => {
        gateway.notePrinted(printed);
        capture(() => ({ level, msg: needsAppCode && !labelled ? (printed ?? text) : text }));
      });
    });

  for (const [method, level] of Object.entries(CONSOLE_LEVELS)) {
    subscribe(`console.${method}`, (args) => captureCall(level, args as unknown[]));
  }
  // The one method that publishes on no channel.
  watchCalls(console, 'dir', { before: (_console, [value]) => captureCall('info', [value]) });
  subscribe(PINO_CHANNEL, (message) => {
    gateway.notePrinted((message as PinoMessage).result);
    if ((message as PinoMessage).result !== undefined) capture(() => pinoRecord(message as PinoMessage, mapStacks));
  });
  // Unhandled rejections need no hook: Electron prints them through the console.
  process.on('uncaughtExceptionMonitor', (error) =>
    capture(() => ({
      level: 'error',
      msg: formatConsole(['Uncaught', error], redactor).text,
      fields: { kind: 'uncaught' },
    })),
  );
  app.on('child-process-gone', (_event, { type, name, reason, exitCode }) => {
    if (reason === 'clean-exit') return;
    const msg = `The ${name ?? type} process is gone (${reason}, exit code ${exitCode}).`;
    capture(() => ({ level: 'error', msg, fields: { kind: 'crash' } }));
  });
}
