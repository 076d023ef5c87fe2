/** The buttons that add a shape or text. */

import { contrast, readableOn } from "../scene/color";
import { addItem, type Changes, emptyScene, newItem } from "../scene/edit";
import type { SceneStore } from "../scene/store";
import { ITEM_TYPES, type ItemType, type Scene } from "../scene/types";
import { freeSpot } from "../tools/layout";
import { Button, capitalize, Thumbnail } from "./controls";

const TYPES = ["text" as const, ...ITEM_TYPES.filter((type) => type !== "text")];
const COLORS = ["#2F6FED", "#FF5C93", "#FFC933", "#1FB98A", "#FB7A2A", "#9D5CF0"];
const SAMPLES = TYPES.map((type) => ({
  ...newItem(emptyScene(), type, { strokeWidth: 20 }),
  color: "currentColor",
}));

function add(scene: Scene, type: ItemType): Scene {
  const visible = COLORS.filter((color) => contrast(color, scene.background) > 1.3);
  const look: Changes =
    type === "text"
      ? { color: readableOn(scene.background), bold: true }
      : { color: visible[scene.items.length % visible.length] };
  return addItem(scene, type, { ...look, ...freeSpot(newItem(scene, type), scene.items) });
}

export function Shapes({ store }: { store: SceneStore }) {
  return (
    <fieldset class="shapes" aria-label="Add to the canvas">
      {SAMPLES.map((sample) => (
        <Button
          key={sample.type}
          class="square"
          aria-label={`Add ${sample.type}`}
          title={capitalize(sample.type)}
          onClick={() => store.update((scene) => add(scene, sample.type))}
        >
          <Thumbnail item={sample} />
        </Button>
      ))}
    </fieldset>
  );
}
