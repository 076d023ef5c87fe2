/** Stands in for `RegExp.escape`, which some of the supported browsers lack. */

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
