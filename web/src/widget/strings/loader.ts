/** The few words that are needed before the panel has loaded. */

const en = {
  lang: "en",
  ask: "Ask a question",
  close: "Close",
  retry: "Try again",
  failed:
    "The assistant could not be loaded. You may be offline, or it is not set up for this site.",
};

const translations: (typeof en)[] = [
  {
    lang: "es",
    ask: "Haz una pregunta",
    close: "Cerrar",
    retry: "Reintentar",
    failed: "No se pudo cargar el asistente. No hay conexión o no está configurado en este sitio.",
  },
  {
    lang: "el",
    ask: "Κάντε μια ερώτηση",
    close: "Κλείσιμο",
    retry: "Δοκιμάστε ξανά",
    failed: "Ο βοηθός δεν φορτώθηκε. Δεν υπάρχει σύνδεση ή δεν έχει ρυθμιστεί για τον ιστότοπο.",
  },
  {
    lang: "de",
    ask: "Eine Frage stellen",
    close: "Schließen",
    retry: "Erneut versuchen",
    failed: "Der Assistent wurde nicht geladen. Sie sind offline, oder er ist nicht eingerichtet.",
  },
  {
    lang: "fr",
    ask: "Poser une question",
    close: "Fermer",
    retry: "Réessayer",
    failed: "L’assistant n’a pas pu être chargé. Vous êtes hors ligne, ou il n’est pas configuré.",
  },
];

export function loaderStrings(lang: string): typeof en {
  return translations.find((strings) => strings.lang === lang) ?? en;
}
