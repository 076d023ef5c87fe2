/** How the widget appears, from the script tag's attributes and the page around it. */

export interface Appearance {
  /** A primary language subtag, such as "es". */
  lang: string;
  dir: "ltr" | "rtl";
  theme: "light" | "dark";
  color: string;
}

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function readAppearance({ lang, theme, color }: DOMStringMap): Appearance {
  const tag = lang || document.documentElement.lang || navigator.language;
  const dark = theme === "dark" || (theme !== "light" && prefersDark.matches);
  return {
    lang: tag.toLowerCase().replace(/[-_].*/, ""),
    dir: getComputedStyle(document.body).direction === "rtl" ? "rtl" : "ltr",
    theme: dark ? "dark" : "light",
    color: color && CSS.supports("color", color) ? color : "#3d4fd8",
  };
}
