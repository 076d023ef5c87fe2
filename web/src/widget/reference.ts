/** Has the server read a link in a question. No model ever sees that page. */

import { type Api, ApiError } from "../shared/api";

const LINK = /\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?)]/i;

/** Without `text`, the page could not be read. */
export interface Reference {
  url: string;
  title: string;
  text?: string;
}

/** The page that the question links to, and the question without the link. */
export async function readReference(
  api: Api,
  question: string,
  lang: string | undefined,
  signal: AbortSignal,
): Promise<{ reference: Reference; rest: string } | undefined> {
  const url = LINK.exec(question)?.[0];
  if (!url) return undefined;
  const rest = question.replace(url, " ").trim();
  const reference = await api
    .post<Reference>("reference", { url, question: rest, lang }, signal)
    .catch((error) => {
      if (error instanceof ApiError) return { url, title: "" };
      throw error;
    });
  return { reference, rest };
}
