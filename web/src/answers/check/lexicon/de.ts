/** The checker's German word lists. */

import type { WordLists } from "./lists";

export const de: WordLists = {
  numbers: `null eins|ein|eine|einen|einem|einer zwei|beide drei vier funf sechs sieben acht neun
    zehn elf zwolf dreizehn vierzehn funfzehn sechzehn siebzehn achtzehn neunzehn zwanzig`,
  tens: "dreissig vierzig funfzig sechzig siebzig achtzig neunzig",
  scales: "hundert tausend million|millionen milliarde|milliarden",
  ordinals: `erste|ersten zweite|zweiten dritte|dritten vierte|vierten funfte|funften
    sechste|sechsten siebte|siebten achte|achten neunte|neunten zehnte|zehnten`,
  weekdays: `montag|montags dienstag|dienstags mittwoch|mittwochs donnerstag|donnerstags
    freitag|freitags samstag|samstags sonntag|sonntags`,
  months: "januar februar marz april mai juni juli august september oktober november dezember",
  periods: `minute|minuten|min stunde|stunden tag|tage|tagen woche|wochen monat|monate|monaten
    jahr|jahre|jahren`,
  units:
    "$|dollar €|euro %|prozent mi|meilen km|kilometer m|meter kg|kilo|kilogramm g|gramm l|liter",
  per: "pro je im am",
  until: "bis",
  negators: "nicht kein keine keinen keinem keiner nie niemals nichts ohne weder ausser",
  and: "und oder sowie",
  plus: "und",
  or: "oder",
  comparatives: `billiger gunstiger teurer leichter schwerer fruher spater schneller langer kurzer
    grosser kleiner mehr weniger besser`,
  but: "aber sondern wahrend weil mit ohne ausser wenn",
  conditions: "nur wenn falls ausser",
  exceptions: "ausser",
  pronouns: "er sie es sein seine ihr ihre",
  yes: "ja",
  no: "nein",
  asking: "(?:\\w+ )?(?:was|wer|wen|wem|wann|warum|wie|wo\\w*|welche\\w?)\\b",
  fillers: "alle ausserdem bekommen betragt bieten erhalten etwa immer jede kostet nur verfugbar",
  synonyms: `kostet|kosten|preis|gebuhr kostenlos|gratis|kostenfrei geoffnet|offen
    enthalten|enthalt|inklusive|inbegriffen`,
  opposites: "uber|unter mindestens|hochstens kostenlos|kostet",
  bounds: "mehr weniger unter mindestens hochstens",
  promises: "kostenlos garantie garantiert erstattung rabatt unbegrenzt gutschein sofort",
  rewrites: {
    "\\bgeschlossen\\b": "nicht offen",
    "\\bausgeschlossen\\b": "nicht enthalten",
    "(?<![:.]|[:.]\\d)(\\d\\d?) Uhr\\b": "$1:00",
    "\\bmonatlich\\b": "pro Monat",
    "\\bjährlich\\b": "pro Jahr",
  },
  endings: "(?:ung|en|heit|keit|lich|ig)$",
  source: "(?:(?:der|dem|den|die) (?:text|kontext|quellen?|informationen)|quelle \\d)",
  attribution: "(?:laut|gemäß) (?:text|SOURCE)(?=[,:])",
  leadIn: "antwort:",
  commentary: "als ki|sprachmodell|SOURCE (?:sagt|besagt|erwahnt)|laut SOURCE",
  refusal:
    "ich weiss (?:es )?nicht|weiss ich nicht|keine informationen|nicht (?:erwahnt|angegeben)",
};
