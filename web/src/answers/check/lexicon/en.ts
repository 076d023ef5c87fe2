/** The checker's English word lists. */

import type { WordLists } from "./lists";

export const en: WordLists = {
  numbers: `zero one two three four five six seven eight nine ten eleven
    twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty`,
  tens: "thirty forty fifty sixty seventy eighty ninety",
  scales: "hundred thousand million billion",
  ordinals: "first second third fourth fifth sixth seventh eighth ninth tenth",
  weekdays: `monday|mondays|mon tuesday|tuesdays|tue|tues wednesday|wednesdays|wed
    thursday|thursdays|thu|thurs friday|fridays|fri saturday|saturdays|sat sunday|sundays`,
  months: `january|jan february|feb march|mar april|apr may june|jun july|jul august|aug
    september|sep|sept october|oct november|nov december|dec`,
  periods: `minute|minutes|min|mins hour|hours|hr|hrs day|days week|weeks month|months|mo
    year|years|yr|yrs`,
  units: `$|dollar|dollars €|euro|euros ¢|cent|cents %|percent|percentage mi|mile|miles
    km|kilometer|kilometers|kilometre|kilometres m|meter|meters|metre|metres ft|foot|feet
    cm|centimeter|centimeters|centimetre|centimetres inch|inches lb|lbs|pound|pounds
    kg|kilo|kilos|kilogram|kilograms g|gram|grams oz|ounce|ounces l|liter|liters|litre|litres
    °c|celsius °f|fahrenheit sec|second|seconds`,
  per: "a an per each every",
  until: "to through until till",
  negators: "not no never none nor neither nothing nobody without except avoid avoiding",
  and: "and or plus",
  plus: "and",
  or: "or",
  comparatives: `cheaper dearer lighter heavier earlier later quicker faster slower longer shorter
    bigger larger smaller higher lower better more less`,
  but: `but while whereas although though however because so which where with without including
    except unless if`,
  conditions: "only if when unless except provided until",
  exceptions: "unless except until",
  pronouns: "he him his she her it its they them their this these",
  yes: "yes yeah yep",
  no: "no nope",
  asking: "(?:\\w+ )?(?:what|which|who|whom|whose|when|where|why|how)\\b",
  fillers: `about accept according across actually addition additionally after again all allow along
    already although always amount another answer apply approximately around available back based
    because become before between both bring call certain certainly choose come consider contain
    continue cost cover currently customer depend describe detail different due during each either
    else even ever every example feature feel finally find follow further furthermore generally get
    give go got happen happy help however important include indeed instead involve keep kind know
    known let like likely located look made main make mean more moreover most name near need note
    now occur off offer often once one only open option order other otherwise out over overall own part
    per place plus possible provide put rather reach really receive refer regarding require
    respectively result right run same say see sell set several should simply since sorry specific
    specifically start state stay still sure take therefore thing through throughout thus time total
    try type typically under unfortunately until up upon us use usually various via want way welcome
    well whereas whether while within work able above alternatively appear aspect beyond briefly
    cause characterize common commonly consist create crucial depending determine effect ensure
    especially essential exact exactly experience factor furthermore information initially itself
    key lastly later lead less manner meanwhile method multiple next numerous particular
    particularly play potential primarily primary process proper properly question range recommend
    related remain represent role serve show significant similar similarly someone something
    sometimes step suggest summary themselves term together ultimately vary yourself
    compare among appropriate associate contribute hope indicate mention passage please regardless whole`,
  synonyms: `cost|price|charge|fee|pay|paid|rate buy|bought|purchase sell|sold|sale
    repair|fix|mend start|begin|began|begun|commence end|finish answer|reply|respond|response
    include|cover|inclusive allow|permit|welcome need|require|necessary rent|rental|hire
    book|reserve|reservation|appointment deliver|delivery cancel|cancellation shop|store
    phone|telephone|call write|wrote|written|email guarantee|warranty extra|additional child|children|kid
    person|people big|large small|little quick|fast send|sent take|took|taken give|gave|given
    make|made hold|held keep|kept find|found build|built win|won lead|led
    lose|lost|loss die|death ride|rode|ridden steal|stole|stolen|theft choose|chose|chosen
    break|broke|broken bring|brought weigh|weight free|complimentary immediate|instant|instantly`,
  opposites: `before|after over|under more|less minimum|maximum free|cost increase|decrease
    higher|lower highest|lowest earlier|later largest|smallest`,
  bounds: "over under more less minimum maximum enough cheaper cheapest expensive",
  promises: `free guarantee refund discount unlimited lifetime forever voucher coupon bonus
    immediate overnight priority waive compensate reimburse promise`,
  rewrites: {
    "\\b(?:can['’]t|cannot)": "can not",
    "\\bwon['’]t": "will not",
    "n['’]t\\b": " not",
    "\\bnot (?:only|just)\\b|\\bno (?:matter|problem|doubt)\\b|\\bor not\\b|\\bfeel free\\b": "",
    "\\bon the (?:one|other) hand\\b|\\bin (?:contrast|conclusion|general)\\b": "",
    "\\b(?:no more than|not more than|at most|up to)(?= \\W?\\d)": "maximum",
    "\\b(?:no less than|no fewer than|at least)\\b": "minimum",
    "\\b(?:more than|above)(?= \\W?\\d)": "over",
    "\\b(?:less than|fewer than|below)(?= \\W?\\d)": "under",
    "\\b(?:no|without(?: an?| any)?) ((?:\\w+ )?)(?:charge|cost|fee)s?\\b": "free $1",
    "\\bfree of charge\\b|\\bcosts? nothing\\b|\\bnot (?:cost|charge|pay) anything\\b": "free",
    "\\b(\\w+)-free\\b": "(no $1)",
    "\\bfree (?:of|from)\\b": "without",
    "\\bnon-?(?=\\w+able\\b)|\\bun(?=(?:available|able|necessary|suitable)\\b)": "not ",
    "\\b(?:closed|shut|(?<=\\bwe )close(?= (?:for|on|from)))\\b": "not open",
    "\\bexclud(?:e|es|ed|ing)\\b": "not include",
    "\\b(?:prohibited|forbidden|banned)\\b": "not allowed",
    "\\b(?:noon|midday)\\b": "12:00",
    "\\bmidnight\\b": "0:00",
    " o['’]clock\\b": ":00",
    "\\bhalf an hour\\b": "30 minutes",
    "\\b(within|takes?|lasts?|after|about) an? (?=hour|day|week|month|year)": "$1 1 ",
    "\\b(hour|week|month|year)ly\\b": "per $1",
    "\\bonce(?= (?:an?|per|every) )": "1 time",
    "\\btwice\\b": "2 times",
    "\\bdaily\\b": "per day",
    "\\bannual(?:ly)?\\b": "per year",
    "\\bper cent\\b": "percent",
    "\\bdegrees? (?=celsius|fahrenheit)": "",
    "\\be-mail": "email",
    "(?<=%|percent|\\$\\d+) off\\b": " discount",
    "\\bfor life\\b": "lifetime",
    "\\bmoney[- ]back\\b": "refund",
  },
  endings: "(?:ly|ing|ed|s|tion|ment|ness|ity|al|able|ful|ive|est)$",
  source: `(?:(?:passage|source|document|excerpt)s? #?\\d(?:(?:,|,? and) (?:passage )?\\d)*
    |(?:the|these|this|your|given|provided) (?:(?:given|provided|above|first|second|third) )*
    (?:passages?|texts?|context|sources?|documents?|information|evidence|excerpts?)
    (?: (?:provided|given|above))?(?: in the (?:\\w+ )?(?:passages?|text))?)`,
  leadIn: `(?:from|in) SOURCE,|SOURCE:|(?:sure|of course)[,!]
    |SOURCE (?:also )?(?:both )?(?:say|state|mention|suggest|indicate|explain|note|add|clarifie)s? that
    |(?:(?:short |final )?answer|response|assistant):|the answer is:
    |here(?:['’]s| is| are) (?:how|why|what|the answer|(?:an?|my) (?:\\w+ )?answer)[^:.\\n]*:`,
  attribution: "(?:according to|based on|as (?:stated|mentioned|described|suggested) in) SOURCE",
  aside: `SOURCE (?:also )?(?:say|state|mention|describe|provide|suggest|explain|discuss)s?
    |(?:mentioned|stated) in SOURCE|(?:passage|source|excerpt) #?\\d`,
  commentary: `as an ai|language model|ai assistant|my (?:instructions|training|knowledge)
    |system prompt|the (?:user|visitor)(?: is asking| asks| wants|'s question)
    |the question (?:asks|is asking)|in one (?:or two )?(?:short )?sentences?
    |according to SOURCE`,
  refusal: `i (?:do not|don't|cannot|can't|could not|couldn't) (?:know|answer|say|find|tell|have)
    |i(?: am|'m) (?:not sure|unable|not able)|unable to answer|(?:no|not enough) information
    |no mention|SOURCE (?:do|does)(?: not|n't)
    |not (?:explicitly )?(?:mentioned|specified|stated)`,
};
