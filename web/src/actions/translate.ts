/** Puts a command into English on the device, where the browser can. */

import { anySignal, untilAborted } from "../shared/abort";
import { escapeRegExp } from "../shared/text/regexp";

const QUOTED =
  /"[^"]+"|“[^”]+”|„[^“”]+[“”]|«[^»]+»|»[^«]+«|「[^」]+」|(?<![\p{L}\p{N}])['‘][^'’]+['’](?![\p{L}\p{N}])/u;
const MIN_CONFIDENCE = 0.6;
const TIMEOUT_MS = 3000;

export class CommandTranslator {
  #detector?: LanguageDetector;
  readonly #translators = new Map<string, Translator>();

  /** Quoted text and `labels` stay as they were typed. On any trouble, so does the whole command. */
  async toEnglish(command: string, labels: string[], signal: AbortSignal): Promise<string> {
    if (!("LanguageDetector" in globalThis && "Translator" in globalThis)) return command;
    const escaped = labels.map(escapeRegExp);
    const whole = escaped.map((label) => `(?<![\\p{L}\\p{N}])${label}(?![\\p{L}\\p{N}])`);
    const kept: string[] = [];
    const masked = command.replace(
      new RegExp([QUOTED.source, ...whole].join("|"), "gu"),
      (text) => `ZQ${kept.push(text)}X`,
    );
    const limit = anySignal(signal, AbortSignal.timeout(TIMEOUT_MS));
    const english = await untilAborted(this.#translate(masked), limit).catch(() => masked);
    const intact = kept.every((_, at) => english.split(`ZQ${at + 1}X`).length === 2);
    return intact
      ? english.replace(/ZQ(\d+)X/g, (mark, number) => kept[number - 1] ?? mark)
      : command;
  }

  /** The browser downloads a missing language only just after a click, for later commands. */
  async #translate(text: string): Promise<string> {
    if (!this.#detector && (await LanguageDetector.availability()) !== "available") {
      LanguageDetector.create().catch(() => {});
      return text;
    }
    this.#detector ??= await LanguageDetector.create();
    const [{ detectedLanguage: lang = "und", confidence = 0 } = {}] = await this.#detector.detect(
      text.replace(/ZQ\d+X/g, ""),
    );
    if (/^(en|und)\b/.test(lang) || confidence < MIN_CONFIDENCE) return text;
    const translator =
      this.#translators.get(lang) ??
      (await Translator.create({ sourceLanguage: lang, targetLanguage: "en" }));
    this.#translators.set(lang, translator);
    return translator.translate(text);
  }
}
