import type { IncomingMessage } from 'node:http';
import type { Rendered } from '../render.js';

/** `src/dashboard`, built into one page, and the CSP that admits its script and its style. The build fills it in. */
declare const DASHBOARD_HTML: string;
declare const DASHBOARD_POLICY: string;

/** curl accepts anything, and gets the index. */
export function wantsDashboard({ method, url = '', headers }: IncomingMessage): boolean {
  return (
    (method === 'GET' || method === 'HEAD') &&
    /^\/+(?:\?|$)/.test(url) &&
    /\btext\/html\b(?!;\s*q=0(?![.\d]))/i.test(headers.accept ?? '')
  );
}

/** The page is an empty shell. All that it shows, it asks the routes for. */
export const dashboardPage = (): Rendered => ({
  status: 200,
  type: 'text/html; charset=utf-8',
  body: DASHBOARD_HTML,
  headers: {
    'Content-Security-Policy': DASHBOARD_POLICY,
    // No other window may keep a handle on this one.
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Referrer-Policy': 'no-referrer',
  },
});
