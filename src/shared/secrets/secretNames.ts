const ANYWHERE = /passw(?:or)?d|passphrase|(?:api|private|secret)key(?!s?(?:count|ids?|names?|path|file|length)$)/;
const AT_THE_END = new RegExp(
  '(?:token|secrets?|pwd|jwt|authorization|cookies?|credentials?|jsessionid|phpsessid' +
    '|(?:access|refresh|auth|api)tokens' +
    '|(?:access|signing|encryption|session)keys?)(?:value|header)?\\d*$',
);
/** As a word of its own, unlike in `bypass` or `renderPass`. */
const SHORT_FOR_PASSWORD = /(?:^|[_.-]|^(?:db|smtp|mail|user|admin))pass$/i;
/** As a variable of the environment, such as `OPENAI_KEY`. */
const SERVICE_KEY =
  /^[A-Z][A-Z\d_]*(?<!PUBLIC|PUBLISHABLE|PRIMARY|FOREIGN|PARTITION|SORT|CACHE|STORAGE|STORE|STATE|SETTINGS|META|HOT|SHORTCUT)_KEY$/;
/** What a form's label adds, as in "Token (required)". */
const REMARK = /\([^()]*\)|\b(?:required|optional)\W*$/gi;
const LOGIN = /(?:^| )(?:log ?[io]n|sign ?(?:in|on|up)|authenticate|unlock)(?! item)(?: |$)/;

/** Longer than any real key name. It keeps the test quick on hostile text. */
const MAX_NAME_LENGTH = 64;
const MAX_REMEMBERED = 5000;

const normalise = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** As `login`, `auth:sign-in` and `user/logIn` are. */
export const isNamedLikeLogin = (channel: string): boolean =>
  LOGIN.test(channel.replace(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}\p{N}]+/gu, ' ').toLowerCase());

/** Tells secrets by name, in any case and with any separators: `accessToken` and `API_KEY`, but not `tokenCount`. */
export function secretNameTest(
  extraNames: readonly string[] = [],
  revealedNames: readonly string[] = [],
): (name: string) => boolean {
  const extra = new Set(extraNames.map(normalise).filter(Boolean));
  const revealed = new Set(revealedNames.map(normalise));
  const test = (name: string): boolean => {
    const plain = normalise(name.replace(REMARK, ''));
    // In text a name can be the end of a path: `user.pin=1`.
    const lastStep = normalise(name.slice(name.lastIndexOf('.') + 1));
    if (revealed.has(plain) || revealed.has(lastStep)) return false;
    return (
      ANYWHERE.test(normalise(name)) ||
      SERVICE_KEY.test(name) ||
      AT_THE_END.test(plain) ||
      SHORT_FOR_PASSWORD.test(name) ||
      extra.has(plain) ||
      extra.has(lastStep)
    );
  };

  // State repeats the same few keys in every row.
  const verdicts = new Map<string, boolean>();
  return (name) => {
    if (name.length > MAX_NAME_LENGTH) return test(name.slice(-MAX_NAME_LENGTH));
    if (verdicts.size >= MAX_REMEMBERED) verdicts.clear();
    // Cloned, because a slice of a string keeps the whole of it in memory.
    if (!verdicts.has(name)) verdicts.set(structuredClone(name), test(name));
    return verdicts.get(name) as boolean;
  };
}
