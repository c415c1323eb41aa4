import { build } from 'esbuild';
import { createHash } from 'node:crypto';
import { root } from './paths.js';

/** @param {string} text */
const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** One page that holds its script and its style, and the CSP that admits those alone. */
export async function buildDashboard() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['src/dashboard/main.tsx', 'src/dashboard/style.css'],
    outdir: 'dashboard',
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
  });
  const [script = '', style = ''] = ['.js', '.css'].map(
    (end) => outputFiles.find(({ path }) => path.endsWith(end))?.text,
  );
  const html = [
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<title>electron-dev-harness</title><link rel="icon" href="data:,"><style>${style}</style>`,
    `<body><script>${script}</script>`,
  ].join('');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "connect-src 'self'",
    'img-src blob: data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // No string can become markup, even by a mistake in the page.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; ');
  return { page: { html, policy }, metafile };
}
