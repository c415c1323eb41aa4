// The logs, the trace and the network, live.
import type { VNode } from 'preact';
import { ExchangeDetails } from './exchangeDetails.js';
import { NetworkFaults } from './faults.js';
import { Feed } from './feed.js';
import { exchangeLine, logLine, traceLine } from './lines.js';
import { Check, Choice, Search, type Choices, type ViewProps } from './parts.js';

const LEVELS: Choices = [
  ['', 'All levels'],
  ...['debug', 'info', 'warn', 'error'].map((level): Choices[0] => [level, `${level} and above`]),
];
const SOURCES: Choices = [
  ['', 'All sources'],
  ['main', 'Main'],
  ['renderer', 'Pages'],
  ['utility', 'Utility processes'],
  ['worker', 'Workers'],
  ['command', 'The dev command'],
];

export function LogsView(view: ViewProps): VNode {
  const { options, set } = view;
  return (
    <Feed view={view} label="Logs" path="/dev/logs" filters={['search', 'level', 'source']} line={logLine}>
      <Search label="Search logs" value={options.search} set={(search) => set({ search })} />
      <Choice label="Level" value={options.level} choices={LEVELS} set={(level) => set({ level })} />
      <Choice label="Source" value={options.source} choices={SOURCES} set={(source) => set({ source })} />
    </Feed>
  );
}

export function TraceView(view: ViewProps): VNode {
  const { options, set } = view;
  const rereads = Boolean(options.errors);
  return (
    <Feed view={view} label="Trace" path="/ipc/trace" filters={['search', 'errors']} rereads={rereads} line={traceLine}>
      <Search label="Search channels and procedures" value={options.search} set={(search) => set({ search })} />
      <Check label="Errors only" value={options.errors} set={(errors) => set({ errors })} />
    </Feed>
  );
}

export function NetworkView(view: ViewProps): VNode {
  const { app, options, set } = view;
  return (
    <Feed
      view={view}
      label="Network"
      path="/dev/network"
      filters={['search', 'errors']}
      rereads={Boolean(options.errors || options.search)}
      above={<NetworkFaults app={app} />}
      line={exchangeLine}
      inside={(entry) => <ExchangeDetails entry={entry} run={app.run} />}
    >
      <Search label="Search requests" value={options.search} set={(search) => set({ search })} />
      <Check label="Errors only" value={options.errors} set={(errors) => set({ errors })} />
    </Feed>
  );
}
