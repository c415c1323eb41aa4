// What a channel's name, and a string that it carries, say of whether that string names an operation.

const setOf = (words: string): Set<string> => new Set(words.split(' '));

const VERBS = setOf(
  'add append apply cancel check choose clear close connect copy count create delete destroy disable disconnect ' +
    'download echo edit enable exec execute exists export fetch find focus generate get has hide import init insert ' +
    'install list load login logout maximize minimize move navigate open pause pick ping play print put query quit ' +
    'read refresh register reload remove rename reset restart restore resume run save search select send set show ' +
    'start stop submit subscribe sync toggle translate unsubscribe update upload validate watch write',
);
/** Their strings are a person's text or a key, however much they look like an operation. */
const ABOUT_DATA = setOf(
  'analytics chat error event i18n input key locale log logger logs metric name notification notify page ' +
    'path route shell shortcut state status t tab telemetry terminal text title track translation user view',
);
/** These take a key, or else a verb and then a key. */
const ABOUT_SETTINGS = setOf(
  'cache config flag flags option options pref preference preferences prefs setting settings storage store',
);
const PIPES = setOf('api dispatch invoke ipc jsonrpc rpc trpc');
const REQUESTS = setOf('call req request');
const CARRIERS = setOf(
  'action backend bridge call channel cmd command control controls handler main message method op operation req request service',
);

const NAME = /^[a-z_$][\w$]{0,39}(?:(?:[.:/#-]|::)[a-z_$][\w$]{0,39}){0,7}$/i;
const NOT_A_NAME = new RegExp(
  [
    String.raw`\.(?:[cm]?[jt]sx?|json|md|txt|html?|css|png|jpe?g|gif|svg|pdf|csv|xml|ya?ml|zip|exe|docx?|mp[34]|com|org|net|io)$`,
    '^(?:application|audio|font|image|text|video)/',
    // An id.
    String.raw`\d{3}|\d\D+\d+\D+\d`,
  ].join('|'),
);
const MIN_WORD_LENGTH = 2.4;
const HTTP_METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/;

/**
 * A `pipe` is named for carrying other calls, and an `operation` for one of its own. With the other two it depends on
 * what they carry.
 */
export type ChannelKind = 'pipe' | 'open' | 'settings' | 'operation';

export interface NameTraits {
  /** It has several words, as `notes.count` and `noteCount` have. */
  isCompound: boolean;
  /** Its last part begins with a verb, as in `notes.add` and `addNote`. */
  hasVerb: boolean;
}

const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]?[a-z\d]+|[A-Z\d]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];

export function kindOfChannel(channel: string): ChannelKind {
  const words = wordsOf(channel).filter((word) => word !== 'electron');
  const last = words.at(-1) ?? '';
  const has = (set: Set<string>): boolean => words.some((word) => set.has(word));
  if (has(VERBS)) return 'operation';
  if (PIPES.has(last) || (REQUESTS.has(last) && has(PIPES))) return 'pipe';
  if (has(ABOUT_DATA) || (words.length > 1 && !CARRIERS.has(last))) return 'operation';
  return has(ABOUT_SETTINGS) ? 'settings' : 'open';
}

/** Undefined for what could not be a name, such as a path, an address, an id or a sentence. */
export function traitsOf(text: string): NameTraits | undefined {
  if (!NAME.test(text) || NOT_A_NAME.test(text) || HTTP_METHOD.test(text)) return undefined;
  const words = wordsOf(text);
  // Random letters change case more often than words do.
  if (words.length > 4 && text.length < MIN_WORD_LENGTH * words.length) return undefined;
  const [verb = ''] = wordsOf(text.split(/[.:/#]/).at(-1) as string);
  return { isCompound: words.length > 1, hasVerb: VERBS.has(verb) };
}
