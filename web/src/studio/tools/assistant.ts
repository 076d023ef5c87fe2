/** Studio as an Actions app. */

import { AppAssistant } from "../../actions/assistant";
import type { Assistant, Vocabulary } from "../../actions/types";
import type { SceneStore } from "../scene/store";
import { handlersFor } from "./handlers";
import { snapshotOf } from "./snapshot";

export type StudioTools = {
  [Name in keyof Handlers]: Parameters<Handlers[Name]>[0];
};
type Handlers = ReturnType<typeof handlersFor>;

export function studioAssistant(store: SceneStore, vocabulary: Vocabulary<StudioTools>): Assistant {
  let current = store;
  return new AppAssistant({
    vocabulary,
    handlers: handlersFor(() => current),
    snapshot: () => snapshotOf(current.scene),
    transaction: (work) =>
      store.transaction((draft) => {
        current = draft;
        return work().finally(() => {
          current = store;
        });
      }),
  });
}
