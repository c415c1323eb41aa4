// Shows the tap the messages that have no channel.
import { advice, mention } from '../../../shared/advice.js';
import { defineHook, tryHook } from '../../core/degradation.js';
import { defineFeature } from '../../core/feature.js';
import { forEachContents } from '../../core/listeners.js';
import { MessagePorts } from './messagePorts.js';
import { tapUtilityProcesses } from './utilityProcesses.js';

const BY_LOGPOINT = advice`Record them in the app's listener with ${mention('POST /debug/logpoints')}.`;

export const PORT_HOOKS = {
  port: defineHook('ports', 'The messages of a MessagePortMain cannot be seen.', BY_LOGPOINT),
  utility: defineHook('utility-messages', 'Messages to and from a utility process cannot be seen.', BY_LOGPOINT),
};

export const portsFeature = defineFeature({
  setup({ tap }) {
    const ports = new MessagePorts(tap);
    const watchPorts = (): void => tryHook(PORT_HOOKS.port, () => ports.watchMessages());
    tryHook(PORT_HOOKS.port, () => ports.watchPairs());
    // A port has no one to talk to before there is a page or a utility process.
    forEachContents(watchPorts);
    tap.on('portsPassed', (passed, channel, window) => ports.name(passed, { channel, window }));
    tryHook(PORT_HOOKS.utility, () => tapUtilityProcesses(tap, ports, watchPorts));
  },
});
