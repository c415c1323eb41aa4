import { ipcMain } from 'electron';
import { EventEmitter } from 'node:events';
import { DEFAULT_BRIDGE_NAME } from '../../ipc/bridge.js';
import { withMeta } from '../../shared/failure.js';
import { Redactor } from '../../shared/secrets/redactor.js';
import type { JsonObject } from '../../shared/values/json.js';
import { HOOKS, markDegraded } from './degradation.js';
import { privateHandlerMap } from './electronInternals.js';
import type { Core, Feature } from './feature.js';
import { GatewayLine } from './gatewayLine.js';
import { installTap } from './ipc/installTap.js';
import { IpcTap } from './ipc/ipcTap.js';
import { Pages } from './pages/pages.js';
import { registerPreload } from './preload/registerPreload.js';
import { Requests } from './requests/requests.js';
import { addToTail } from './requests/tail.js';
import { SourcePlaces } from './sourceMaps/sourcePlaces.js';

export function createCore(print: (line: string) => void): Core {
  const redactor = new Redactor();
  const pages = new Pages(DEFAULT_BRIDGE_NAME, redactor);
  const requests = new Requests((failure) => pages.explainBusy(failure));
  const services = new Map<Feature, unknown>();
  const get = <Service>(feature: Feature<Service>): Service => {
    if (!services.has(feature)) {
      feature.needs?.forEach(get);
      services.set(feature, feature.setup?.(core));
    }
    return services.get(feature) as Service;
  };
  const tap = new IpcTap(requests, redactor);
  const warnings = new Set<string>();
  const warn = (line: string): void => void (warnings.has(line) || (warnings.add(line) && print(line)));
  const core: Core = {
    startedAt: new Date(),
    redactor,
    pages,
    requests,
    tap,
    places: new SourcePlaces(pages),
    gateway: new GatewayLine(),
    settings: new EventEmitter(),
    warnings,
    warn,
    get,
  };

  core.settings.on('given', ({ channels, metadata = {}, redact, bridge }) => {
    redactor.add(redact ?? {});
    for (const [channel, entry] of Object.entries(metadata)) tap.procedures.setPlace(channel, entry?.procedure);
    if (bridge) pages.bridge = bridge;
    if (bridge || channels) pages.expectBridge();
  });
  tap.on('started', ({ channel, procedure, args }) => {
    if (procedure === undefined) return redactor.noteCall(channel, args);
    const others = args.filter((arg) => arg !== procedure);
    for (const name of [channel, procedure]) redactor.noteCall(name, others);
  });
  tap.on('listenerReturned', addToTail);
  tap.on('fromPreload', (window, message) => {
    pages.get(window)?.preload.receive(message);
    if (message.kind === 'password') redactor.notePassword(String(message.value));
  });
  requests.annotate((reply) => {
    const { error } = (reply.meta ?? {}) as { error?: JsonObject };
    return error ? withMeta(reply, { error: redactor.errorFields(error) }) : reply;
  });
  return core;
}

/** Hooks into Electron. `isFirst` says that none of the app's code has run yet. */
export function startCore({ tap, pages }: Core, isFirst: boolean): void {
  if (!isFirst && !privateHandlerMap(ipcMain))
    markDegraded(HOOKS.earlierHandlers, 'ipcMain has no _invokeHandlers map');
  installTap(tap);
  pages.start();
  registerPreload();
}
