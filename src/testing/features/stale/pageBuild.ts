// A page whose new code does not build goes on with its old code, under the dev server's report of that.
import { isAbsolute } from 'node:path';
import { Deadline } from '../../../shared/deadline.js';
import { linesOf } from '../../../shared/echoes.js';
import type { Obstacle } from '../../../shared/failure.js';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import { clip } from '../../../shared/values/json.js';
import { BUILD_ERROR_OVERLAY } from '../../core/pages/devServerOverlay.js';
import type { Context } from '../../core/routing/route.js';
import { buildFailure, NEXT_BUILD_MS } from './staleFailure.js';

const READ_OVERLAY = `['.file', '.message-body', '.frame'].map((part) =>
  document.querySelector('${BUILD_ERROR_OVERLAY}')?.shadowRoot?.querySelector(part)?.textContent ?? '')${OWN_SCRIPT_COMMENT}`;
const READ_MS = 500;
const MAX_TEXT_LENGTH = 800;

export async function failedPageBuild({ pages, window, deadline, redactor }: Context): Promise<Obstacle | undefined> {
  const page = pages.lookUp(window);
  if (page?.status !== 'ready') return undefined;
  const parts = await new Deadline(READ_MS).wait(page.run(READ_OVERLAY).catch(() => undefined));
  const [file, ...rest] = Array.isArray(parts) ? parts.map(String) : [];
  const report = linesOf(rest.join('\n')).map((line) => redactor.text(line));
  if (report.length === 0) return undefined;
  const path = file ? redactor.text(file) : report.find(isAbsolute);
  const failure = buildFailure(
    `The dev server could not build ${path ?? 'the page'}, so window ${page.id} lacks the last change`,
    report,
    linesOf(clip(report.join('\n'), MAX_TEXT_LENGTH)),
  );
  // The report stays up for a moment after the fix is saved.
  return { failure, isFinal: deadline.ms - deadline.remaining > NEXT_BUILD_MS };
}
