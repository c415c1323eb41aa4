import type { Words } from '../../../shared/advice.js';
import { defineFeature } from '../../core/feature.js';
import type { Context } from '../../core/routing/route.js';
import { syntaxFeature } from '../syntax/setup.js';

/** Variables of the main process that no code could name, for a caller's code to read. */
export interface Closure {
  variables: object;
  /** For an error with this message, if the closure explains it. */
  adviceOn(message: string): Words | undefined;
}

interface Execute {
  /** Set by a feature that adds an option for it. */
  closureFor?(input: Context['input'], context: Context): Promise<Closure> | undefined;
}

export const executeFeature = defineFeature<Execute>({ needs: [syntaxFeature], setup: () => ({}) });
