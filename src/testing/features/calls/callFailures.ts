import type { ChannelType } from '../../../ipc/channelDefinitions.js';
import { advice, mention, option, TIMEOUT } from '../../../shared/advice.js';
import { failed, invalid, refused, timedOut, type Failure } from '../../../shared/failure.js';
import type { ChannelName } from '../../core/ipc/ipcCall.js';

export function wrongVerb({ type, channel }: ChannelName, actual: ChannelType): Failure {
  if (actual === 'receive') {
    return invalid(
      'wrong-verb',
      `"${channel}" is a receive channel: the main process pushes it, and a page cannot ${type} it.`,
      advice`Call the channel that causes the push. ${mention('GET /ipc/channels', { type: 'invoke' })} lists the candidates.`,
    );
  }
  return invalid(
    'wrong-verb',
    `"${channel}" is for ${actual}, not ${type}.`,
    advice`Use ${mention(`POST /ipc/${actual}/CHANNEL`, { channel })}.`,
  );
}

/** `how` ends the sentence "The bridge …". */
export function bridgeRefused({ type, channel }: ChannelName, how: string, isUndeclared: boolean): Failure {
  const allow = isUndeclared
    ? `Add "${channel}" to the ${type} list in channelDefinitions.ts`
    : "Check the preload's allow-list and what it asks of the arguments";
  return refused(
    'bridge-refused',
    `"${channel}" has a handler, but no call from the preload reached it. The bridge ${how}`,
    advice`${allow}, rebuild, then ${mention('POST /control/reload')}. To reach the handler without the preload's checks, add ${option('via', 'ipcRenderer')}.`,
  );
}

/** A bridge may put a prefix before each name, or carry all calls on one channel. Or it is no bridge, but a feature. */
export function bridgeSentOther(
  { type, channel }: ChannelName,
  bridge: string,
  other: ChannelName,
  wasHandled: boolean,
): Failure {
  return refused(
    'bridge-refused',
    `${bridge}.${type} did not pass "${channel}" on. It used "${other.channel}" instead, ${wasHandled ? 'whose handler has run' : 'which nothing handles'}.`,
    advice`It does not take channel names as they are. Add ${option('via', 'ipcRenderer')} to reach the handler, or call it as the UI does, with ${mention('POST /bridge/call/PATH', { path: `${bridge}.${type}` })}.`,
    { mayHaveRun: true },
  );
}

export function unclonable({ channel }: ChannelName): Failure {
  return failed(
    'unclonable',
    `The handler of "${channel}" ran, but Electron cannot clone its result, so the page does not get it.`,
    'Return plain data: no function, symbol, Proxy or Electron object, and no promise inside an object.',
    { mayHaveRun: true },
  );
}

export function handlerPending({ channel }: ChannelName, ms: number): Failure {
  return timedOut(
    `The handler of "${channel}" started, but had not returned after ${ms} ms. It has not been cancelled.`,
    advice`Allow more time with ${TIMEOUT}, or look for a promise in the handler that never settles. Check ${mention('GET /dev/state-full')} before you repeat the call.`,
    true,
  );
}

export function bridgePending({ channel }: ChannelName, window: number, ms: number): Failure {
  return timedOut(
    `The bridge has taken the call of "${channel}", but was not seen to pass it on within ${ms} ms. It may yet.`,
    advice`Allow more time with ${TIMEOUT}, or see in ${mention('GET /ipc/trace')} whether an earlier call is holding it up.`,
    true,
  ).with({ busyWindow: window });
}
