/** The Actions module's public types. */

export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  pattern?: string;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  /** Marks a string that names one of the app's things. */
  "x-ref"?: boolean;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: Schema;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
  common: boolean;
  creates: boolean;
  /** The grammar of one call of it. */
  rule: string;
  /** The grammar of its shortest form, and the arguments whose choices are bare words there. */
  terse?: string;
  bare?: string[];
}

/** As `tabside tools` writes it. `Tools` maps each tool's name to its arguments. */
export interface Vocabulary<Tools = Record<string, unknown>> {
  version: number;
  /** Of the tools' names and arguments. A tuned model is bound to it. */
  hash?: string;
  tools: Tool[];
  rules: Record<string, string>;
  examples: { say: string; calls: string; snapshot: string }[];
  /** Never set. It carries the type. */
  types?: Tools;
}

export interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

/** Something in the app that a command can refer to. */
export interface Thing {
  id: string;
  /** One noun, such as "circle" or "task". */
  kind: string;
  /** Its own words, if it has any. */
  label?: string;
  /** Words that distinguish it from others of its kind, best first. The model sees these. */
  traits?: string[];
  /** More words that users may call it by. The model does not see these. */
  aliases?: string[];
  /** How well words such as "left" fit it, from 0 to 1. Of several things, the best fit is meant. */
  hints?: Record<string, number>;
}

export interface Snapshot {
  things: Thing[];
  /** The id of the thing that "it" means. */
  it?: string | null;
  /** Kinds that can exist, so that a missing one is not taken for another. */
  kinds?: string[];
}

export interface App<Tools> {
  vocabulary: Vocabulary<Tools>;
  handlers: { [Name in keyof Tools]: (args: Tools[Name]) => unknown };
  snapshot?: () => Snapshot;
  /** Runs a command's calls, and must take them all back if `work` rejects. */
  transaction?: (work: () => Promise<void>) => Promise<unknown>;
  /** Asks the user about calls that need it. The default is the browser's own dialog. */
  confirm?: (calls: Call[]) => boolean | Promise<boolean>;
  /** False keeps commands from being translated into English, where the browser could. */
  translate?: boolean;
}

export interface Outcome {
  status: "done" | "nothing" | "cannot" | "ask" | "declined" | "failed";
  /** For the user. */
  message: string;
  /** The calls that ran, with ids for references, and what each handler returned. */
  calls: Call[];
  results: unknown[];
  /** With `ask`: replies that would settle the question. */
  options?: string[];
  /** A tuned model doubts its reading of the command. A larger one may do better. */
  unsure?: boolean;
  /** What the model wrote. */
  output?: string;
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Model {
  generate(
    prompt: {
      messages: Message[];
      maxTokens: number;
      grammar: string;
      schema?: object;
      scored?: boolean;
    },
    signal: AbortSignal,
  ): Promise<{ text: string; finish?: "stop" | "length"; confidence?: number }>;
  /** The hash of the vocabulary that it has learnt, if it is from `tabside tune`. */
  readonly tunedFor?: string;
  /** With `grammar` it gets the shortest notation, and with `schema` JSON and its schema. */
  readonly follows?: "grammar" | "schema";
  /** A unit vector. Used only to shortlist a large vocabulary. */
  embed?(text: string, as: "query" | "passage", signal: AbortSignal): Promise<ArrayLike<number>>;
  close(): Promise<void>;
  /** A model in the cloud also gets the conversation so far. */
  readonly tier?: "cloud";
}

export interface Progress {
  stage: "downloading" | "starting";
  loaded: number;
  total: number;
}

/** A model that this browser can use. Nothing is downloaded or sent before `load`. */
export interface Offer {
  place: "browser" | "gpu" | "cpu" | "cloud";
  label: string;
  /** Set for the small model that has learnt the app's vocabulary. */
  tuned?: boolean;
  /** The GPU's name, or the cloud model's host. */
  where: string;
  /** The bytes to download, which is 0 once the model is stored. */
  download: number;
  load(options?: { signal?: AbortSignal; onProgress?: (now: Progress) => void }): Promise<Model>;
}

export interface Assistant {
  model?: Model;
  /** Whether the model may use the tools that are not common. */
  full: boolean;
  /** Rejects if it is stopped or the model fails, and then has changed nothing. */
  say(command: string, options?: { signal?: AbortSignal }): Promise<Outcome>;
  /** Runs calls from elsewhere, with the same checks. */
  run(calls: Call[]): Promise<Outcome>;
  /** Lets the model read its instructions ahead of the first command. */
  warmUp(options?: { signal?: AbortSignal }): Promise<void>;
  /** Starts a fresh conversation. */
  forget(): void;
  /** Offers the tools to the browser's own agent through WebMCP. False if it has none. */
  share(): boolean;
}

export type CreateAssistant = <Tools>(app: App<Tools>) => Assistant;

/** The models that a Tabside server has for this browser, best first. A tuned model is among them
 * if it has learnt `vocabulary`. */
export type OfferModels = (
  server: string,
  site?: string,
  vocabulary?: Pick<Vocabulary, "hash">,
) => Promise<Offer[]>;
