import type { EventEmitter } from 'node:events';
import type { Redactor } from '../../shared/secrets/redactor.js';
import type { Settings } from '../../shared/settings.js';
import type { GatewayLine } from './gatewayLine.js';
import type { IpcTap } from './ipc/ipcTap.js';
import type { Pages } from './pages/pages.js';
import type { Requests } from './requests/requests.js';
import type { SourcePlaces } from './sourceMaps/sourcePlaces.js';

/** What a feature builds on. It knows nothing of HTTP, and of no feature. */
export interface Core {
  readonly startedAt: Date;
  readonly redactor: Redactor;
  readonly pages: Pages;
  readonly requests: Requests;
  readonly tap: IpcTap;
  readonly places: SourcePlaces;
  /** For what must still be known when this process is blocked or gone. */
  readonly gateway: GatewayLine;
  /** `given` fires for the options of `run`, and of each `startTestingServer`. */
  readonly settings: EventEmitter<{ given: [Settings] }>;
  /** All that `warn` has said. `/health` lists them. */
  readonly warnings: ReadonlySet<string>;
  /** Tells the person in the terminal, and a caller in `/health`, once. */
  readonly warn: (line: string) => void;
  /** What a feature's `setup` has returned. The first use sets it up, after those that it needs. */
  readonly get: <Service>(feature: Feature<Service>) => Service;
}

export interface Feature<Service = unknown> {
  /** The features that its folder imports from. `npm run lint` refuses any other. */
  needs?: Feature[];
  /** Adds its hooks to the core, and returns what its routes and other features work with. */
  setup?(core: Core): Service;
}

export const defineFeature = <Service = void>(feature: Feature<Service>): Feature<Service> => feature;
