/** Where the dashboard does what a route does. */
export const DASHBOARD_PLACES: Record<string, string | undefined> = {
  'GET /ipc/channels': 'the Channels view',
  'GET /dev/state-full': 'the State view',
  'GET /dev/logs': 'the Logs view',
  'GET /ipc/trace': 'the Trace view',
  'GET /dev/network': 'the Network view',
  'GET /ui/screenshot': 'the Screen view',
  'GET /health': 'the Health view',
  'GET /dev/windows': 'the Window menu',
  'POST /control/reload': 'the Reload button in the Health view',
  'POST /control/restart': 'the Restart button',
};
