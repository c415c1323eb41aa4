export type Say = (level: 'log' | 'warn', line: string) => void;

export const printLine: Say = (level, line) => console[level]('%s', `[dev-harness] ${line}`);
