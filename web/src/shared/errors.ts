/** Turns anything that was thrown into text. */

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
