/** The checker's French word lists. */

import type { WordLists } from "./lists";

export const fr: WordLists = {
  numbers:
    "zero un|une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept dix-huit dix-neuf vingt",
  tens: "trente quarante cinquante soixante septante huitante nonante",
  scales: "cent|cents mille million|millions milliard|milliards",
  ordinals: `premier|premiere deuxieme troisieme quatrieme cinquieme sixieme septieme huitieme
    neuvieme dixieme`,
  weekdays: `lundi|lundis mardi|mardis mercredi|mercredis jeudi|jeudis vendredi|vendredis
    samedi|samedis dimanche|dimanches`,
  months: "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
  periods: "minute|minutes|min heure|heures jour|jours semaine|semaines mois an|ans|annee|annees",
  units: `$|dollar|dollars €|euro|euros km|kilometre|kilometres m|metre|metres kg|kilo|kilos
    g|gramme|grammes l|litre|litres`,
  per: "par chaque",
  until: "a au",
  negators: "ne n pas jamais aucun aucune rien ni sans sauf",
  and: "et ou ni",
  plus: "et",
  or: "ou",
  comparatives: `plus moins meilleur`,
  but: "mais car tandis avec sans sauf si",
  conditions: "seulement uniquement si sauf",
  exceptions: "sauf",
  pronouns: "il elle ils elles son sa ses leur",
  yes: "oui",
  no: "non",
  asking: "(?:\\w+ )?(?:que|qu|qui|quoi|quel(?:le)?s?|quand|ou|pourquoi|comment|combien)\\b",
  fillers:
    "chaque coute disponible egalement environ pouvons proposons seulement toujours tous tout",
  synonyms: "coute|coutent|prix|tarif|frais inclus|inclut|compris|comprend ouvert|ouvrons|ouvre",
  opposites: "avant|apres minimum|maximum gratuit|coute",
  bounds: "plus moins minimum maximum",
  promises: "gratuit garantie remboursement remise reduction illimite cadeau immediat",
  rewrites: {
    "\\bsans frais\\b": "gratuit",
    "\\bfermée?s?": "pas ouvert",
    "\\bexclue?s?\\b": "pas inclus",
    "\\b(\\d\\d?) ?h ?(\\d\\d)\\b": "$1:$2",
    "\\b(\\d\\d?) ?h\\b": "$1:00",
    "\\bpour cent\\b": "%",
  },
  endings: "(?:ment|tion|ant|s|e[erz])$",
  source: "(?:(?:le|la|les) (?:textes?|passages?|contexte|sources?|informations)|source \\d)",
  attribution: "(?:selon|d['’]après) SOURCE",
  leadIn: "réponse ?:|bien sûr ?[,!]",
  commentary: "en tant qu'ia|modele de langage|SOURCE (?:dit|indique|mentionne)|selon SOURCE",
  refusal: "je ne (?:sais|peux) pas|(?:pas d'|aucune )informations?|pas (?:mentionne|precise)",
};
