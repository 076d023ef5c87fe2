/**
 * Whether a call is about what the user asked. A small model calls any tool that it is shown, and
 * only examples teach it to refuse. For an app without them, the tool's own words decide.
 */

import { FUNCTION_WORDS, isFunctionWord } from "../shared/text/terms";
import type { Call, Tool } from "./types";
import { words } from "./words";

const LEAST_COVER = 0.45;
const ROOT_LENGTH = 5;

function roots(text: string): Set<string> {
  const plain = words(text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/\d+/g, " "));
  const telling = plain.filter((word) => word.length > 1 && !isFunctionWord(word, "en"));
  return new Set(telling.map((word) => word.slice(0, ROOT_LENGTH).replace(/(...)s$/, "$1")));
}

const share = (some: string[], among: Set<string>) =>
  some.length ? some.filter((root) => among.has(root)).length / some.length : 1;

/** `baseless` says that the model had to make up a required value. */
export function isOffSubject(command: string, call: Call, tool: Tool, baseless: boolean): boolean {
  const markers = (lang: string) => words(command).filter((w) => isFunctionWord(w, lang)).length;
  // Words of different languages cannot be compared.
  if ([...FUNCTION_WORDS.keys()].some((lang) => markers(lang) > markers("en") + 1)) return false;

  const said = roots(command);
  const values = roots(JSON.stringify(Object.values(call.arguments)));
  const wish = [...said].filter((root) => !values.has(root));
  const known = roots([tool.name, tool.description, JSON.stringify(tool.inputSchema)].join(" "));
  return share(wish, known) < LEAST_COVER || (baseless && share([...roots(tool.name)], said) < 0.5);
}
