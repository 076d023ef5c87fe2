/** Picks the panel's language, and formats sizes in it. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { de } from "./de";
import { el } from "./el";
import { en, type Strings } from "./en";
import { es } from "./es";
import { fr } from "./fr";

export type { Strings };

export const Text = createContext(en);
export const useText = (): Strings => useContext(Text);

/** The strings of the first of these languages that the panel has. */
export function stringsFor(...wanted: (string | undefined)[]): Strings {
  const spoken = (lang?: string) => [en, es, el, de, fr].find((strings) => strings.lang === lang);
  return wanted.map(spoken).find(Boolean) ?? en;
}

export function formatSize(bytes: number, { lang }: Strings): string {
  const large = bytes >= 1e9;
  return (bytes / (large ? 1e9 : 1e6)).toLocaleString(lang, {
    style: "unit",
    unit: large ? "gigabyte" : "megabyte",
    maximumFractionDigits: large ? 1 : 0,
  });
}
