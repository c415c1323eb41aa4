// Loading `node:crypto` takes 3 ms, which the app's start should not pay.

let loaded: typeof import('node:crypto') | undefined;
const nodeCrypto = (): typeof import('node:crypto') => (loaded ??= process.getBuiltinModule('node:crypto'));

export const uniqueId = (): string => nodeCrypto().randomUUID();

/** SHA-256, in hex. It is also V8's hash of a script. */
export const digestOf = (text: string): string => nodeCrypto().createHash('sha256').update(text).digest('hex');
