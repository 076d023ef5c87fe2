/** Studio without its page, in which `tabside tune` tries its training cases. */

import { checkScene } from "../scene/check";
import { SceneStore } from "../scene/store";
import { handlersFor } from "./handlers";
import { snapshotOf } from "./snapshot";

export function open(scene: unknown) {
  const store = new SceneStore(checkScene(scene));
  // So that there is a step to undo and one to redo.
  for (const seed of [1, 2]) store.update((now) => ({ ...now, seed }));
  store.undo();
  return {
    handlers: { ...handlersFor(() => store), export() {} },
    snapshot: () => snapshotOf(store.scene),
  };
}
