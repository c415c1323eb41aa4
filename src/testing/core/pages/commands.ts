import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

export type Commands = ProtocolMapping.Commands;

export type SendCommand = <Method extends keyof Commands>(
  method: Method,
  ...params: Commands[Method]['paramsType']
) => Promise<Commands[Method]['returnType']>;
