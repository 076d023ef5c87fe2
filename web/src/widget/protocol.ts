/**
 * What the loader and the panel say to each other. The panel posts HELLO to the host's origin with
 * a MessagePort, and the rest goes through that port, which no other window can read or write.
 */

import type { Reply, Turn } from "../shared/api";
import type { Look } from "./appearance";
import type { FillResult, Proposal } from "./forms/types";

export const HELLO = "tabside:hello";

/** Overrides for what the conversation would otherwise supply. */
export interface AskOptions {
  history?: Turn[];
  lang?: string;
  /** Also report what the model did, rejected drafts included. */
  trace?: boolean;
}

/** On a small screen the panel is full, and cannot be resized. */
export type Width = "narrow" | "wide" | "full";

export type ToPanel =
  | { type: "look"; look: Look; width: Width }
  | { type: "focus" }
  | { type: "filled"; result: FillResult }
  | { type: "ask"; id: number; question: string; options: AskOptions };

/** What the panel asks of the host page. */
export type Wish = { type: "close" } | { type: "resize" } | { type: "fill"; proposal: Proposal };

export type ToHost =
  | Wish
  | { type: "reply"; id: number; reply: Reply }
  | { type: "error"; id: number; message: string };
