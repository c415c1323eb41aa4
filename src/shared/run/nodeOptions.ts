/** In NODE_OPTIONS a backslash escapes within double quotes. Spaces need it too, or Electron joins a run of them. */
export const requireOption = (path: string): string => `--require="${path.replaceAll(/[ "\\]/g, '\\$&')}"`;
