/** The messages between the loader and the panel. */

import type { Reply, Turn } from "../shared/api";
import type { Appearance } from "./appearance";
import type { FillResult, Proposal } from "./forms/types";

/**
 * The panel posts this to the host's origin with a MessagePort. All later messages go through that
 * port, which no other window can read or write.
 */
export const HELLO = "tabside:hello";

/** Overrides for what the conversation would otherwise supply. */
export interface AskOptions {
  history?: Turn[];
  lang?: string;
  /** Also report what the model did, rejected drafts included. */
  trace?: boolean;
}

/** On a small screen the panel is full, and cannot be resized. */
export type PanelWidth = "narrow" | "wide" | "full";

export type ToPanel =
  | { type: "look"; look: Appearance; width: PanelWidth }
  | { type: "place"; path: string; prefix?: string }
  | { type: "focus" }
  | { type: "filled"; result: FillResult }
  | { type: "ask"; id: number; question: string; options: AskOptions };

/** What the panel asks of the host page. */
export type HostRequest =
  | { type: "close" }
  | { type: "resize" }
  | { type: "fill"; proposal: Proposal }
  | { type: "download"; unfinished: boolean };

export type ToHost =
  | HostRequest
  | { type: "reply"; id: number; reply: Reply }
  | { type: "error"; id: number; message: string };
