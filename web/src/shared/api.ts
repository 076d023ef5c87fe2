/** The client of the server's HTTP API, and the API's types. */

import type { AskReply, HistoryTurn, Routes, SiteConfig } from "./generated/api";

export type * from "./generated/api";

/** The server refuses a longer question. It has the same constant in settings.py. */
export const MAX_QUESTION_LENGTH = 2000;

export type Turn = Required<HistoryTurn>;
export type Intent = AskReply["intent"];
export type Block = AskReply["blocks"][number];
export type AnswerRole = SiteConfig["live"][number];

/** The server's reply, or one whose text a model has since written. */
export interface Reply extends Omit<AskReply, "tier"> {
  tier: "quote" | "device" | "cloud";
  /** The plain text of the quote under a written answer. */
  quote?: string;
  /** A written answer's `text`, in sentences. */
  sentences?: WrittenSentence[];
  /** What a model did, for evaluations. */
  trace?: Step[];
}

export interface WrittenSentence {
  text: string;
  /** The site's own sentences that it rests on. */
  support: string[];
}

/** One call of a model. */
export interface Step {
  pass: "rewrite" | "draft" | "review";
  text: string;
  /** Why its output was not used. */
  fault?: string;
  /** The sentences that a draft was written from. */
  evidence?: string[];
  /** The verifier's logit for each sentence that it read. */
  verified?: number[];
  confidence?: number;
  firstConfidence?: number;
  ms?: number;
  promptTokens?: number;
  outputTokens?: number;
}

/** A refusal from the server, whose message names the cause. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Rejects with an `ApiError` when the server refuses. */
export async function request<T>(url: string, init: RequestInit): Promise<T> {
  const response = await fetch(url, init);
  if (response.ok) return response.json();
  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ApiError(response.status, problem.detail);
}

/** The path that the server is under, for a page that it serves directly beneath it. */
export const ownServer = (): string => location.pathname.replace(/\/[^/]*$/, "");

export class Api {
  readonly #base: string;

  /** `server` has no last slash, and may be a path. `page` is the origin that shows the panel. */
  constructor(
    site: string,
    readonly server: string,
    private readonly page = "",
  ) {
    this.#base = `${server}/api/v1/sites/${encodeURIComponent(site)}`;
  }

  config(signal?: AbortSignal): Promise<SiteConfig> {
    const headers: HeadersInit = this.page ? { "Tabside-Page": this.page } : {};
    return request(`${this.#base}/config`, { signal, headers });
  }

  get<Route extends keyof Routes["get"]>(
    route: Route,
    signal?: AbortSignal,
  ): Promise<Routes["get"][Route]["reply"]> {
    return request(`${this.#base}/${route}`, { signal });
  }

  post<Route extends keyof Routes["post"]>(
    route: Route,
    body: Routes["post"][Route]["request"],
    signal?: AbortSignal,
    more?: RequestInit,
  ): Promise<Routes["post"][Route]["reply"]> {
    return this.postJson(route, body, signal, more);
  }

  /** For Studio's routes, which the OpenAPI document leaves out. */
  postJson<T>(route: string, body: unknown, signal?: AbortSignal, more?: RequestInit): Promise<T> {
    const headers = { "Content-Type": "application/json", ...more?.headers };
    const init = { method: "POST", body: JSON.stringify(body), signal, ...more, headers };
    return request(`${this.#base}/${route}`, init);
  }
}
