/** Recognises phone numbers. */

const phone = (fewestDigits: number) =>
  String.raw`\+?\(?\d(?:[ ().-]{0,2}\d){${fewestDigits - 1},14}`;

const DATE = String.raw`\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}`;
const IN_MESSAGE = new RegExp(String.raw`(?<![\w./-])(?!${DATE})${phone(7)}(?![\w@])`, "g");
const ALONE = new RegExp(`^${phone(4)}$`);

/** The phone numbers that a visitor typed in a message. */
export const findPhoneNumbers = (message: string): string[] => message.match(IN_MESSAGE) ?? [];

/** Whether the whole text is a phone number, which may be a short service number. */
export const isPhoneNumber = (text: string): boolean =>
  text.length >= 6 && ALONE.test(text.replace(/\s/g, ""));

/**
 * The source of a stricter pattern for a site's prose, where runs of digits are mostly prices,
 * opening hours and years. It wants seven digits or more, in groups that only phone numbers have.
 */
export const PHONE_IN_PROSE = String.raw`(?<![\d$€£.,-])(?!\d{4}-\d{4}\b(?!-)|\d{4}-\d\d-|\d{1,3}(?: \d{3}){2,}\b(?<=000)|\d{3}-\d\d00\b)(?:\+\d[\d ()-]{6,}\d|(?:\d-)?(?:\(\d{2,4}\) ?|\d{2,4}[ -]){0,3}\d{3,4}[ -]\d{3,4}(?<=[\d ()-]{8}))(?!\d)`;
