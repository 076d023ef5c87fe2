/** The Design tab: the canvas's properties or the selected item's, and the layers. */

import { useMemo } from "preact/hooks";
import { Backdrop } from "../draw/backdrop";
import { findItem } from "../scene/edit";
import type { SceneStore } from "../scene/store";
import { CANVAS, GENERATORS, type Scene } from "../scene/types";
import { colorName } from "../tools/palette";
import { kindOf } from "../tools/snapshot";
import { Button, capitalize, Thumbnail } from "./controls";
import { Colors } from "./fields";
import { Properties } from "./properties";

export function Design({ store }: { store: SceneStore }) {
  const { items, selected } = store.scene;
  const item = findItem(store.scene, selected);
  return (
    <>
      {item ? <Properties key={item.id} store={store} item={item} /> : <Canvas store={store} />}
      <section>
        <h2>Layers</h2>
        <ul class="layers">
          {items.toReversed().map((each) => (
            <li key={each.id}>
              <Button aria-pressed={each === item} onClick={() => store.select(each.id)}>
                <Thumbnail item={each} />
                <bdi>
                  {each.text?.trim() || capitalize(`${colorName(each.color)} ${kindOf(each)}`)}
                </bdi>
              </Button>
            </li>
          ))}
          <li>
            <Button aria-pressed={!item} onClick={() => store.select(null)}>
              <i class="thumbnail" style={{ background: store.scene.background }} />
              Canvas
            </Button>
          </li>
        </ul>
      </section>
    </>
  );
}

function Canvas({ store }: { store: SceneStore }) {
  const { background, generator, seed = 0 } = store.scene;
  const set = (changes: Partial<Scene>, gesture?: string) =>
    store.update((scene) => ({ ...scene, ...changes }), gesture);
  const previews = useMemo(
    () =>
      [null, ...GENERATORS].map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === generator}
          onClick={() => set({ generator: name })}
        >
          <svg viewBox={`0 0 ${CANVAS.width} ${CANVAS.height}`} aria-hidden="true">
            <Backdrop background={background} generator={name} />
          </svg>
          {capitalize(name ?? "plain")}
        </button>
      )),
    [background, generator],
  );
  return (
    <section>
      <h2>Canvas</h2>
      <Colors
        label="Background"
        value={background}
        set={(to) => set({ background: to }, "background")}
      />
      <fieldset class="backdrops">
        <legend>Backdrop</legend>
        {previews}
      </fieldset>
      {generator && (
        <Button class="lined" onClick={() => set({ seed: (seed + 1) % 2 ** 32 })}>
          Another variation
        </Button>
      )}
    </section>
  );
}
