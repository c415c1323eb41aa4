export { defineHandler, type HandlerDefinition } from './defineHandler.js';
export { instrumentedHandleEnvelope, instrumentedOn } from './handlers.js';
export { registerStateSource } from './stateSources.js';
