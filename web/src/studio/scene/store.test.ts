/** The scene's history and transactions. */

import { expect, test } from "vitest";
import { addItem, emptyScene } from "./edit";
import { SceneStore } from "./store";

const add = (store: SceneStore) => store.update((scene) => addItem(scene, "star"));

test("a transaction is one undo step", async () => {
  const store = new SceneStore(emptyScene());
  await store.transaction((draft) => [add(draft), add(draft)]);
  expect(store.scene.items).toHaveLength(2);
  store.undo();
  expect([store.scene.items, store.canUndo]).toEqual([[], false]);
});

test("a transaction that fails leaves no trace", async () => {
  const store = new SceneStore(emptyScene());
  const failing = store.transaction((draft) => {
    add(draft);
    draft.update((scene) => addItem(scene, "star", { color: "plaid" }));
  });
  await expect(failing).rejects.toThrow("must be a colour");
  expect([store.scene.items, store.canUndo]).toEqual([[], false]);
});

test("an edit by hand during a transaction is the one kept", async () => {
  const store = new SceneStore(emptyScene());
  const overtaken = store.transaction((draft) => {
    add(draft);
    store.update((scene) => addItem(scene, "heart"));
  });
  await expect(overtaken).rejects.toThrow("The canvas changed");
  expect(store.scene.items.map(({ type }) => type)).toEqual(["heart"]);
});
