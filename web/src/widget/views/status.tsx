/** Puts the panel's state into words, for display and for screen readers. */

import { ApiError } from "../../shared/api";
import type { AnswerModel } from "../answer-model";
import type { Exchange } from "../conversation";
import { type Strings, useText } from "../strings";

const OBSTACLE_NOTES = {
  insecure: "insecure",
  "no-webgpu": "browser",
  "no-adapter": "noGpu",
  software: "noGpu",
  features: "weakGpu",
  limits: "weakGpu",
  size: "tooLarge",
  "not-built-in": "quotes",
} as const;

/** Why there is no model on offer. */
export function whyQuotes(model: AnswerModel, { notes }: Strings): string {
  if (model.preparing) return notes.preparing;
  const offer = model.offerAt("gpu");
  if (!offer) return notes.quotes;
  return offer.obstacle ? notes[OBSTACLE_NOTES[offer.obstacle]] : notes.language;
}

function readyNote({ session, stored }: AnswerModel, { notes }: Strings): string {
  const kept = session.offer && stored.includes(session.offer.place);
  return kept ? notes.ready : `${notes.ready} ${notes.notKept}`;
}

export function modelNote(model: AnswerModel, text: Strings): string {
  if (model.status === "ready") return readyNote(model, text);
  if (model.cancelled) return text.cancelled;
  const unexplained = model.status === "unavailable" || model.status === "checking";
  return unexplained ? whyQuotes(model, text) : text.notes.quotes;
}

export function writingText({ session }: AnswerModel, text: Strings): string {
  return session.offer?.place === "cloud" ? text.writingInCloud : text.writing;
}

export function problemText({ state, error }: Exchange, { errors, stopped }: Strings): string {
  if (state === "stopped") return stopped;
  if (!(error instanceof ApiError)) return errors.offline;
  if (error.status === 429) return errors.busy;
  if (error.status === 503) return errors.starting;
  return error.status < 500 ? `${errors.rejected} ${error.message}` : errors.server;
}

function describeExchange(exchange: Exchange, text: Strings): string {
  const { state, reply } = exchange;
  if (!reply) return state === "searching" ? text.searching : problemText(exchange, text);
  if (exchange.form?.wanted) return `${text.form.offer}: ${exchange.form.form.purpose}`;
  if (reply.intent !== "question") return reply.text;
  return reply.status === "answered" ? `${text.tier[reply.tier]}: ${reply.text}` : text.notFound;
}

function describeModel(model: AnswerModel, text: Strings): string {
  const { fault, progress } = model.session;
  if (fault) return text.faults[fault];
  if (progress) return text[progress.stage];
  if (model.cancelled) return text.cancelled;
  return model.status === "ready" ? readyNote(model, text) : "";
}

/** Announces only the answer. A live region on the thread would read links and buttons too. */
export function Announcer({ exchange, model }: { exchange?: Exchange; model: AnswerModel }) {
  const text = useText();
  return (
    <div class="unseen">
      <p role="status">{exchange && describeExchange(exchange, text)}</p>
      <p aria-live="polite">
        {exchange?.state === "writing" ? writingText(model, text) : describeModel(model, text)}
      </p>
    </div>
  );
}
