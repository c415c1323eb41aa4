export const PROCESSES = ['main', 'renderer'] as const;
export type ProcessName = (typeof PROCESSES)[number];
