/** The checker's Spanish word lists. */

import type { WordLists } from "./lists";

export const es: WordLists = {
  numbers: `cero uno|un|una dos|ambos tres cuatro cinco seis siete ocho nueve diez once doce trece
    catorce quince dieciseis diecisiete dieciocho diecinueve veinte`,
  tens: "treinta cuarenta cincuenta sesenta setenta ochenta noventa",
  scales: "cien mil millon|millones millardo",
  ordinals: `primer|primero|primera segundo|segunda tercer|tercero|tercera cuarto|cuarta
    quinto|quinta sexto|sexta septimo|septima octavo|octava noveno|novena decimo|decima`,
  weekdays: "lunes martes miercoles jueves viernes sabado|sabados domingo|domingos",
  months:
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
  periods: "minuto|minutos|min hora|horas dia|dias semana|semanas mes|meses ano|anos",
  units: `$|dolar|dolares €|euro|euros mi|milla|millas km|kilometro|kilometros m|metro|metros
    lb|libra|libras kg|kilo|kilos g|gramo|gramos l|litro|litros`,
  per: "al por cada la",
  until: "a al hasta",
  negators: "no nunca jamas ni sin ningun ninguno ninguna nada nadie tampoco excepto salvo",
  and: "y e o u ni",
  plus: "y e",
  or: "o u",
  comparatives: `mas menos mayor menor mejor antes`,
  but: "pero aunque mientras porque sino con sin excepto salvo",
  conditions: "solo solamente si salvo excepto",
  exceptions: "salvo excepto",
  pronouns: "ella ellos ellas su sus esto",
  yes: "si",
  no: "no",
  asking: "(?:\\w+ )?(?:que|cual|cuales|quien|quienes|cuando|donde|como|cuant[oa]s?)\\b",
  fillers: `ademas aproximadamente cada cuesta costar disponible incluye necesitas ofrecemos otro
    podemos poder puedes siempre solo tenemos tienes todo total usar`,
  synonyms: `cuesta|cuestan|costar|coste|costo|precio|vale|tarifa|cobrar|cobramos gratis|gratuito|gratuita
    incluye|incluido|cubre reparar|arreglar abre|abrimos|abierto|abiertos`,
  opposites: "antes|despues minimo|maximo gratis|cuesta",
  bounds: "mas menos minimo maximo",
  promises: "gratis garantia garantizado reembolso descuento ilimitado regalo inmediato",
  rewrites: {
    "\\bsin (?:coste|costo|cargo)\\b": "gratis",
    "\\bcerrad[oa]s?\\b": "no abierto",
    "\\bexclu(?:ye|yen|id[oa]s?)\\b": "no incluye",
    "\\bpor ciento\\b": "%",
    "\\bmensual(?:es)?\\b": "al mes",
    "\\banual(?:es)?\\b": "al año",
  },
  endings: "(?:mente|ndo|d[oa]|s|cion|dad|[aei]r|n)$",
  source: `(?:(?:el|la|los|las) (?:textos?|pasajes?|contexto|fuentes?|informacion)
    (?: proporcionad[oa]s?)?|(?:pasaje|fuente) \\d)`,
  attribution: "(?:seg[uú]n|de acuerdo con) SOURCE",
  leadIn: "respuesta:|¡?claro[,!]",
  commentary: "como (?:una )?ia|modelo de lenguaje|SOURCE (?:dice|indica|menciona)n?|segun SOURCE",
  refusal: `no lo se|no (?:tengo|hay) (?:suficiente )?informacion|no puedo responder
    |no se (?:menciona|especifica)|SOURCE no`,
};
