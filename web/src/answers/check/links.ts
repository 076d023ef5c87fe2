/** Recognises links, e-mail addresses and phone numbers, which a draft must copy exactly. */

import { PHONE_IN_PROSE } from "../../shared/text/phone";

const SCHEME = String.raw`\b(?:[a-z]+://|www\.|(?:mailto|tel|javascript|data):(?=\S))[^\s<>"]*[^\s<>".,;:!?)\]]`;
const ADDRESS = String.raw`(?:[\w.+-]+@)?(?:[\p{L}\d][\p{L}\d-]+\.)+[a-z]{2,}(?![\p{L}\d])(?:/[^\s<>"]*[^\s<>".,;:!?)\]])?`;
const PATH = String.raw`(?<=\]\()[^\s)]+|(?<=^|\s)/[a-z][\w./-]*\w`;

export const LINK = [SCHEME, ADDRESS, PATH, PHONE_IN_PROSE].join("|");

export interface ParsedLink {
  kind: "link";
  text: string;
  /** What two spellings of one link have in common. */
  key: string;
}

export function readLink(text: string): ParsedLink {
  const key = /\p{L}/u.test(text)
    ? text
        .replace(/^(?:https?:\/\/|mailto:)?(?:www\.)?|\/$/gi, "")
        .replace(/^[^/]*/, (host) => host.toLowerCase())
    : text.replace(/\D/g, "");
  return { kind: "link", text, key };
}
