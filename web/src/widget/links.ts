/** Turns text from a page or from the owner into addresses that are safe to link. */

import { isPhoneNumber } from "../shared/text/phone";

/** The absolute address if it is http(s), which is all that may be linked. */
export function webUrl(url: string, base?: string): string | undefined {
  try {
    const { protocol, href } = new URL(url, base);
    return protocol === "http:" || protocol === "https:" ? href : undefined;
  } catch {
    return undefined;
  }
}

/** Where an e-mail address, phone number or URL leads. Other wording has no link. */
export function contactUrl(contact: string): string | undefined {
  const text = contact.trim().replace(/^(mailto|tel):/i, "");
  if (/^[^\s@:/?&]+@[^\s@:/?&]+\.[^\s@:/?&]+$/.test(text)) return `mailto:${text}`;
  if (isPhoneNumber(text)) return `tel:${text.replace(/[^\d+]/g, "")}`;
  return /\s/.test(text) ? undefined : webUrl(text.replace(/^www\./i, "https://$&"));
}
