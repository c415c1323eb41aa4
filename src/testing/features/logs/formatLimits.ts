// How much of a logged object is shown, in main and in a page alike.

export const MAX_DEPTH = 4;
export const MAX_ITEMS = 100;
export const MAX_STRING_LENGTH = 8000;
