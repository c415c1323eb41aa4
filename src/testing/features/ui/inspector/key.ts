export const INSPECTOR_KEY = 'electron-dev-harness.inspector';
