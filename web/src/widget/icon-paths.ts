/** The loader's two icons, kept apart so that its bundle has no others. */

export const CHAT =
  "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-4l-5 4v-4H7a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8 8.7h8M8 12.3h5";
export const CLOSE = "M6 6l12 12M18 6L6 18";
