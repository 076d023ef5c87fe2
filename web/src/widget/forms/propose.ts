/** Proposes values for a form. Each is something that the visitor said, in their own spelling. */

import { AppAssistant } from "../../actions/assistant";
import type { Model } from "../../actions/types";
import type { Form, FormField } from "../../shared/api";
import { findPhoneNumbers } from "../../shared/text/phone";
import { escapeRegExp } from "../../shared/text/regexp";
import { fold, terms, words } from "../../shared/text/terms";
import type { FormValues } from "./types";

const NAMING =
  /(?:my name(?: is|['’]s)|I am|I['’]m|this is|me llamo|mi nombre es|soy|ich hei(?:ß|ss)e|mein name ist|ich bin|je m['’]appelle|mon nom est|je suis|με λένε|ονομάζομαι) /giu;
const NAME =
  /^\p{Lu}[\p{Ll}\p{M}'’-][\p{L}\p{M}'’-]*(?: (?:(?:de|del|van|von|la) )*\p{Lu}[\p{Ll}'’][\p{L}\p{M}'’-]*){0,3}/u;
const EMAIL = /[\p{L}\p{N}._%+'-]+@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;

const NEGATIONS = new Set(words("no not t without sin ni nicht kein keine ohne pas sans δεν όχι"));

const FINDERS = {
  name: (text: string) =>
    [...text.matchAll(NAMING)].flatMap((m) => NAME.exec(text.slice(m.index + m[0].length)) ?? []),
  email: (text: string) => text.match(EMAIL) ?? [],
  tel: findPhoneNumbers,
};

/** Whether a message is about the form, beyond having found it in a search. */
export function isAboutForm(form: Form, message: string): boolean {
  const purpose = new Set(terms(form.purpose, form.lang));
  return terms(message, form.lang).some((term) => purpose.has(term)) || hasDetails(form, message);
}

export const hasDetails = ({ fields }: Form, message: string): boolean =>
  fields.some(({ holds }) => holds && FINDERS[holds](message).length > 0);

/** `said` holds the visitor's messages, oldest first. Code finds what it can, a model the rest. */
export async function propose(
  form: Form,
  said: string[],
  model: Model | undefined,
  signal: AbortSignal,
): Promise<FormValues> {
  const values: FormValues = {};
  const fill = (args: Record<string, string>) => {
    for (const field of form.fields) {
      const value = valueIfStated(field, args[field.argument] ?? "", said);
      if (value) values[field.name] = value;
    }
  };
  const assistant = new AppAssistant({
    vocabulary: form.vocabulary,
    handlers: { fill },
    translate: false,
  } as never);
  assistant.model = model;
  if (model) await assistant.say(said.join("\n").slice(-1000), { signal });

  const found = form.fields.flatMap((field) => {
    const first = form.fields.find(({ holds }) => holds === field.holds);
    const value = field.holds && field !== first ? undefined : findStatedValue(field, said);
    return value ? [[field.argument, value]] : [];
  });
  await assistant.run([{ name: "fill", arguments: Object.fromEntries(found) }]);
  const message = form.fields.find(({ type }) => type === "textarea");
  if (message) values[message.name] = said.join("\n");
  return values;
}

/** The field's value from the latest message that has any. Two different ones give nothing. */
function findStatedValue(field: FormField, said: string[]): string | undefined {
  const find = field.holds
    ? FINDERS[field.holds]
    : (text: string) =>
        field.options.map(([, wording]) => wording).filter((w) => namesChoice(text, w));
  const [only, another] = new Set(said.map(find).findLast((found) => found.length));
  return another ? undefined : only;
}

/** Whether a text has all of a choice's words, and does not say no to it. */
function namesChoice(text: string, choice: string): boolean {
  const [said, wanted] = [words(text), words(choice)];
  const at = said.findIndex((_, i) => wanted.every((word, j) => said[i + j] === word));
  const denied = said.slice(Math.max(0, at - 3), at).some((word) => NEGATIONS.has(word));
  return wanted.length > 0 && at >= 0 && !denied && !/^(yes|no|\d+)$/.test(fold(choice));
}

/** The value that a model proposed, but only if the visitor said it. */
function valueIfStated(field: FormField, value: string, said: string[]): string | undefined {
  if (field.options.length) {
    const named = findStatedValue(field, said);
    return field.options.find(([, wording]) => wording === value && wording === named)?.[0];
  }
  const escaped = escapeRegExp(value.trim());
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "iu");
  const typed = escaped && whole.exec(said.join("\n"))?.[0];
  if (!typed) return undefined;
  const details = [...FINDERS.email(typed), ...FINDERS.tel(typed)];
  const isDetail = field.holds === "email" || field.holds === "tel";
  const fits = isDetail ? findStatedValue(field, said) === typed : details.length === 0;
  return fits ? typed : undefined;
}
