export const MIB = 1024 * 1024;

export const MAX_BODY_BYTES = 32 * MIB;
export const MAX_REPLY_BYTES = 64 * MIB;
export const MAX_DEPTH = 200;
export const MAX_UNANSWERED = 1000;
export const MAX_BATCH_CALLS = 1000;
export const MAX_STREAMS = 50;

export const TOO_LARGE = `larger than ${MAX_REPLY_BYTES / MIB} MiB`;
export const TOO_DEEP = `nested more than ${MAX_DEPTH} deep`;

export const DEFAULT_TIMEOUT_MS = 10_000;
/** It includes a whole build. */
export const RESTART_TIMEOUT_MS = 120_000;
export const MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000;

/** Of a reply to MCP that names no `maxBytes`: 20 KB, less some room for what a result adds. */
export const MCP_REPLY_BYTES = 19_500;
