/** The long-lived objects that Studio's views work with. */

import type { Api } from "../shared/api";
import type { Chat } from "./chat";
import type { Engines } from "./models";
import type { Notices } from "./notices";
import type { Pairing } from "./pairing";
import type { Store } from "./scene/store";

export interface Parts {
  store: Store;
  chat: Chat;
  engines: Engines;
  notices: Notices;
  /** An exported Studio has no server, and so neither of these. */
  pairing?: Pairing;
  api?: Api;
}
