import type { Ending } from '../../shared/gateway/protocol.js';

export const say = (level: 'log' | 'warn', line: string): void => console[level]('%s', `[dev-harness] ${line}`);

export const endingInWords = ({ code, signal }: Ending): string =>
  signal ? `was ended by ${signal}` : code === undefined ? 'has crashed or been killed' : `exited with code ${code}`;
