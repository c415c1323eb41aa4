import { refused } from '../../shared/failure.js';
import type { AppRequest } from '../../shared/gateway/protocol.js';
import type { Page } from '../core/pages/page.js';
import type { Pages } from '../core/pages/pages.js';

/** A page can point its `<webview>` anywhere, as if a person had typed the address, and then read it and run code in it. */
export function refuseOwnWebviews({ isTypedAddress, port }: AppRequest, pages: Pages): void {
  if (!isTypedAddress) return;
  const isComingHere = ({ contents, destination }: Page): boolean =>
    contents.getType() === 'webview' && URL.parse(destination)?.port === String(port);
  if (!pages.all().some(isComingHere)) return;
  throw refused('web-page', "The request came from one of the app's webviews.", 'Open the address in a browser.');
}
