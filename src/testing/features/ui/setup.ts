import { tryHook } from '../../core/degradation.js';
import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { dialogsFeature } from '../dialogs/setup.js';
import { executeFeature } from '../execute/setup.js';
import { traceFeature } from '../trace/setup.js';
import { rememberTrays, TRAYS } from './menu/trays.js';
import { rememberPageSettings, rememberWindowSettings, WINDOW_SETTINGS } from './windowSettings.js';

export const uiFeature = defineFeature({
  needs: [channelsFeature, dialogsFeature, executeFeature, traceFeature],
  setup({ pages }) {
    tryHook(WINDOW_SETTINGS, rememberWindowSettings);
    tryHook(TRAYS, rememberTrays);
    pages.once('added', ({ contents }) => tryHook(WINDOW_SETTINGS, () => rememberPageSettings(contents)));
  },
});
