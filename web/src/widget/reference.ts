/** Has the server read a link in a question. No model ever sees that page. */

import { type Api, ApiError, type ReferenceReply, type ReferenceRequest } from "../shared/api";

const LINK = /\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?)]/i;

/** Without `text`, the page could not be read. */
export type Reference = Omit<ReferenceReply, "text"> & { text?: string };

/** The page that the question links to, and the question without the link. */
export async function readReference(
  api: Api,
  question: string,
  lang: ReferenceRequest["lang"],
  signal: AbortSignal,
): Promise<{ reference: Reference; rest: string } | undefined> {
  const url = LINK.exec(question)?.[0];
  if (!url) return undefined;
  const rest = question.replace(url, " ").trim();
  const reference = await api
    .post("reference", { url, question: rest, lang }, signal)
    .catch((error) => {
      if (error instanceof ApiError) return { url, title: "" };
      throw error;
    });
  return { reference, rest };
}
