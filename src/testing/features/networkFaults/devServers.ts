import type { Pages } from '../../core/pages/pages.js';
import { isData, isLoopback } from '../network/pageRequests.js';
import type { Outgoing, Pattern } from './patterns.js';

/** Where electron-vite and vite-plugin-electron name theirs. */
const VARIABLES = ['ELECTRON_RENDERER_URL', 'VITE_DEV_SERVER_URL'];
const CODE_TYPES = ['Document', 'Script', 'Stylesheet'];

const isHttp = ({ protocol }: URL): boolean => protocol === 'http:' || protocol === 'https:';

/** Tells the app's own files, which a release would have on disk, from what it gets from the network. */
export class DevServers {
  constructor(private readonly pages: Pages) {}

  /** Whether a request fails while the app is offline. */
  isCutOff(request: Outgoing): boolean {
    const url = URL.parse(request.url);
    return url !== null && isHttp(url) && !this.serves(url, request.type);
  }

  /** A fault for `/api` is not meant for the module `/src/api.ts`. One that ends in a file's name is meant for that. */
  isUnnamedPart({ url: address, type }: Outgoing, patterns: Pattern[]): boolean {
    const url = type && !isData(type) ? URL.parse(address) : null;
    if (!url || (isHttp(url) && !this.serves(url, type))) return false;
    const isNamed = (parts: Pattern): boolean =>
      /\.\w+$/.test(parts.join('')) && url.pathname.endsWith(lastStep(parts));
    return !patterns.some(isNamed);
  }

  /** A server on this machine that a page, or a page's code, comes from. */
  private serves(url: URL, type = ''): boolean {
    if (!isLoopback(url)) return false;
    if (CODE_TYPES.includes(type)) return true;
    const addresses = [
      ...this.pages.all().flatMap(({ contents, destination }) => [contents.getURL(), destination]),
      ...VARIABLES.map((name) => process.env[name] ?? ''),
    ];
    return addresses.some((address) => URL.parse(address)?.origin === url.origin);
  }
}

const lastStep = (parts: Pattern): string => parts.at(-1)?.split('/').at(-1) ?? '';
