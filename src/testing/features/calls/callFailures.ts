import type { ChannelType } from '../../../ipc/channelDefinitions.js';
import { encodeName } from '../../../shared/curl.js';
import { Failure, invalid, timedOut } from '../../../shared/failure.js';
import type { ChannelName } from '../../core/ipc/ipcCall.js';
import { callPath } from '../channels/exampleCall.js';

export function wrongVerb({ type, channel }: ChannelName, actual: ChannelType): Failure {
  if (actual === 'receive') {
    return invalid(
      'wrong-verb',
      `"${channel}" is a receive channel: the main process pushes it, and a page cannot ${type} it.`,
      'Call the channel that causes the push. GET /ipc/channels?type=invoke lists the candidates.',
    );
  }
  return invalid('wrong-verb', `"${channel}" is for ${actual}, not ${type}.`, `Use POST ${callPath(actual, channel)}.`);
}

/** `how` ends the sentence "The bridge …". */
export function bridgeRefused({ type, channel }: ChannelName, how: string, isUndeclared: boolean): Failure {
  const allow = isUndeclared
    ? `Add "${channel}" to the ${type} list in channelDefinitions.ts`
    : "Check the preload's allow-list and what it asks of the arguments";
  return new Failure({
    code: 'UNAUTHORIZED',
    reason: 'bridge-refused',
    detail: `"${channel}" has a handler, but no call from the preload reached it. The bridge ${how}`,
    recovery: `${allow}, rebuild, then POST /control/reload. To reach the handler without the preload's checks, add ?via=ipcRenderer.`,
  });
}

/** A bridge may put a prefix before each name, or carry all calls on one channel. Or it is no bridge, but a feature. */
export function bridgeSentOther(
  { type, channel }: ChannelName,
  bridge: string,
  other: ChannelName,
  wasHandled: boolean,
): Failure {
  return new Failure({
    code: 'UNAUTHORIZED',
    reason: 'bridge-refused',
    detail: `${bridge}.${type} did not pass "${channel}" on. It used "${other.channel}" instead, ${wasHandled ? 'whose handler has run' : 'which nothing handles'}.`,
    recovery: `It does not take channel names as they are. Add ?via=ipcRenderer to reach the handler, or call it as the UI does, with POST /bridge/call/${encodeName(bridge)}.${type}.`,
    mayHaveRun: true,
  });
}

export function unclonable({ channel }: ChannelName): Failure {
  return new Failure({
    code: 'RUNTIME',
    reason: 'unclonable',
    detail: `The handler of "${channel}" ran, but Electron cannot clone its result, so the page does not get it.`,
    recovery: 'Return plain data: no function, symbol, Proxy or Electron object, and no promise inside an object.',
    mayHaveRun: true,
  });
}

export function handlerPending({ channel }: ChannelName, ms: number): Failure {
  return timedOut(
    `The handler of "${channel}" started, but had not returned after ${ms} ms. It has not been cancelled.`,
    'Allow more time with ?timeout=MS, or look for a promise in the handler that never settles. Check GET /dev/state-full before you repeat the call.',
    true,
  );
}

export function bridgePending({ channel }: ChannelName, window: number, ms: number): Failure {
  return timedOut(
    `The bridge has taken the call of "${channel}", but was not seen to pass it on within ${ms} ms. It may yet.`,
    'Allow more time with ?timeout=MS, or see in GET /ipc/trace whether an earlier call is holding it up.',
    true,
  ).with({ busyWindow: window });
}
