/** The browser's two models are stand-ins, since a test machine cannot get them. */

import { afterEach, expect, test, vi } from "vitest";
import { CommandTranslator } from "./translate";

function english(command: string, translate: (text: string) => string, lang = "es") {
  const detect = async () => [{ detectedLanguage: lang, confidence: 0.9 }];
  vi.stubGlobal("LanguageDetector", {
    availability: async () => "available",
    create: async () => ({ detect }),
  });
  vi.stubGlobal("Translator", {
    create: async () => ({ translate: async (text: string) => translate(text) }),
  });
  return new CommandTranslator().toEnglish(command, ["Gran Fiesta"], new AbortController().signal);
}

const byWord = (text: string) =>
  text.replace("cambia", "change").replaceAll("Fiesta", "Party").replace(" a ", " to ");

afterEach(() => vi.unstubAllGlobals());

test("quoted text and labels stay as typed", async () => {
  expect(await english("cambia Gran Fiesta a «Fiesta $1»", byWord)).toBe(
    "change Gran Fiesta to «Fiesta $1»",
  );
});

test("a command goes as it is if it is English, or its translation fails or loses a quote", async () => {
  const command = 'cambia a "Fiesta"';
  const refuse = () => {
    throw new DOMException("It needs a click.", "NotAllowedError");
  };
  expect(await english(command, byWord, "en-GB")).toBe(command);
  expect(await english(command, refuse)).toBe(command);
  expect(await english(command, () => "change it")).toBe(command);
  vi.unstubAllGlobals();
  expect(await new CommandTranslator().toEnglish(command, [], new AbortController().signal)).toBe(
    command,
  );
});
