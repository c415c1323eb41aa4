const ANYWHERE = /passw(?:or)?d|passphrase/;
const AT_THE_END = new RegExp(
  '(?:token|secrets?|pwd|jwt|authorization|cookies?|credentials?|sessionid' +
    '|(?:access|refresh|auth|api)tokens' +
    '|(?:api|access|secret|private|signing|encryption|session)keys?)(?:value|header)?\\d*$',
);

/** Longer than any real key name. It keeps the test quick on hostile text. */
const MAX_NAME_LENGTH = 64;

const normalise = (name: string): string =>
  name
    .slice(-MAX_NAME_LENGTH)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** Tells secrets by name, in any case and with any separators: `accessToken` and `API_KEY`, but not `tokenCount`. */
export function secretNameTest(extraNames: readonly string[] = []): (name: string) => boolean {
  const extra = new Set(extraNames.map(normalise).filter(Boolean));
  return (name) => {
    const plain = normalise(name);
    if (ANYWHERE.test(plain) || AT_THE_END.test(plain)) return true;
    // In text a name can be the end of a path or an option: `user.pin=1`.
    return extra.size > 0 && (extra.has(plain) || extra.has(normalise(name.slice(name.lastIndexOf('.') + 1))));
  };
}
