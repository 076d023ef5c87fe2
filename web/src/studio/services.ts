/** The long-lived objects that Studio's views work with. */

import type { Api } from "../shared/api";
import type { Chat } from "./chat";
import type { StudioModels } from "./models";
import type { Notices } from "./notices";
import type { Pairing } from "./pairing";
import type { SceneStore } from "./scene/store";

export interface StudioServices {
  store: SceneStore;
  chat: Chat;
  models: StudioModels;
  notices: Notices;
  /** An exported Studio has no server, and so no pairing and no API. */
  pairing?: Pairing;
  api?: Api;
}
