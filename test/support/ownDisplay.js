// On a shared display, the windows of other tests would cover this file's, and take their focus and their pointer.
import { afterAll, inject } from 'vitest';
import { startXvfb } from '../../scripts/lib/linuxHost.js';

if (process.platform === 'linux') {
  const display = await startXvfb();
  afterAll(display.stop);
  Object.assign(inject('electron').env, display.env, { WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' });
}
