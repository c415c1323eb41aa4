const FLAG_WORDS = new Map(Object.entries({ '': true, true: true, 1: true, false: false, 0: false }));

/** A yes or a no as a query has it. Undefined if it is neither. */
export const flagIn = (text: string): boolean | undefined => FLAG_WORDS.get(text.trim().toLowerCase());
