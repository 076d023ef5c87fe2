/** Links, e-mail addresses and phone numbers, which must be the evidence's own to the letter. */

const SCHEME = String.raw`\b(?:[a-z]+://|www\.|(?:mailto|tel|javascript|data):(?=\S))[^\s<>"]*[^\s<>".,;:!?)\]]`;
const ADDRESS = String.raw`(?:[\w.+-]+@)?(?:[\p{L}\d][\p{L}\d-]+\.)+[a-z]{2,}(?![\p{L}\d])(?:/[^\s<>"]*[^\s<>".,;:!?)\]])?`;
const PATH = String.raw`(?<=\]\()[^\s)]+|(?<=^|\s)/[a-z][\w./-]*\w`;
// Seven digits or more in groups, but no range of years, date or amount with spaced thousands.
const PHONE = String.raw`(?<![\d$€£.,-])(?!\d{4}-\d{4}\b(?!-)|\d{4}-\d\d-|\d{1,3}(?: \d{3}){2,}\b(?<=000)|\d{3}-\d\d00\b)(?:\+\d[\d ()-]{6,}\d|(?:\d-)?(?:\(\d{2,4}\) ?|\d{2,4}[ -]){0,3}\d{3,4}[ -]\d{3,4}(?<=[\d ()-]{8}))(?!\d)`;

export const LINK = [SCHEME, ADDRESS, PATH, PHONE].join("|");

export interface Link {
  kind: "link";
  text: string;
  /** What two spellings of one link have in common. */
  key: string;
}

export function readLink(text: string): Link {
  const key = /\p{L}/u.test(text)
    ? text
        .replace(/^(?:https?:\/\/|mailto:)?(?:www\.)?|\/$/gi, "")
        .replace(/^[^/]*/, (host) => host.toLowerCase())
    : text.replace(/\D/g, "");
  return { kind: "link", text, key };
}
