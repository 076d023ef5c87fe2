/** Detects a call that has nothing to do with the command. */

import { FUNCTION_WORDS, isFunctionWord } from "../shared/text/terms";
import type { Call, Tool } from "./types";
import { words } from "./words";

const MIN_OVERLAP = 0.45;
const ROOT_LENGTH = 5;

function roots(text: string): Set<string> {
  const plain = words(text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/\d+/g, " "));
  const content = plain.filter((word) => word.length > 1 && !isFunctionWord(word, "en"));
  return new Set(content.map((word) => word.slice(0, ROOT_LENGTH).replace(/(...)s$/, "$1")));
}

const share = (some: string[], among: Set<string>) =>
  some.length ? some.filter((root) => among.has(root)).length / some.length : 1;

/**
 * A small model calls any tool that it is shown, and only examples teach it to refuse. For an app
 * without them, the overlap of the command with the tool's own words decides.
 */
export function isOffTopic(
  command: string,
  call: Call,
  tool: Tool,
  inventsRequired: boolean,
): boolean {
  const markers = (lang: string) => words(command).filter((w) => isFunctionWord(w, lang)).length;
  // Words of different languages cannot be compared.
  if ([...FUNCTION_WORDS.keys()].some((lang) => markers(lang) > markers("en") + 1)) return false;

  const said = roots(command);
  const values = roots(JSON.stringify(Object.values(call.arguments)));
  const requested = [...said].filter((root) => !values.has(root));
  const known = roots([tool.name, tool.description, JSON.stringify(tool.inputSchema)].join(" "));
  return (
    share(requested, known) < MIN_OVERLAP ||
    (inventsRequired && share([...roots(tool.name)], said) < 0.5)
  );
}
