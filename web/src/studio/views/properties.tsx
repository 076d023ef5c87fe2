/** The fields that edit the selected item. */

import { isLine, lineWidth } from "../draw/outline";
import { INK } from "../scene/color";
import { type Changes, changeItem, duplicateItem, raiseItem, removeItem } from "../scene/edit";
import type { SceneStore } from "../scene/store";
import { ALIGNMENTS, ANIMATIONS, FONTS, type Item, LIMITS, type Scene } from "../scene/types";
import { kindOf } from "../tools/snapshot";
import { capitalize, IconButton } from "./controls";
import { Colors, NumberField, Select, Switch } from "./fields";

export function Properties({ store, item }: { store: SceneStore; item: Item }) {
  const { id, type } = item;
  const act = (edit: (scene: Scene) => Scene) => () => store.update(edit);
  // Changes in a row to one property are one step to undo.
  const set = (changes: Changes) =>
    store.update((scene) => changeItem(scene, id, changes), `${Object.keys(changes)} ${id}`);
  const number = (label: string, key: keyof Changes, min: number, max: number, usual = 0) => (
    <NumberField
      {...{ label, min, max }}
      value={Number(item[key] ?? usual)}
      set={(to) => set({ [key]: to })}
    />
  );
  const line = isLine(item);

  return (
    <section>
      <div class="heading">
        <h2>{capitalize(kindOf(item))}</h2>
        <IconButton
          icon="forward"
          label="Bring forward"
          onClick={act((s) => raiseItem(s, id, 1))}
        />
        <IconButton
          icon="backward"
          label="Send backward"
          onClick={act((s) => raiseItem(s, id, -1))}
        />
        <IconButton icon="copy" label="Duplicate" onClick={act((s) => duplicateItem(s, id))} />
        <IconButton icon="bin" label="Delete" onClick={act((s) => removeItem(s, id))} />
      </div>
      {type === "text" && (
        <>
          <textarea
            aria-label="Text"
            dir="auto"
            rows={2}
            maxLength={LIMITS.text}
            value={item.text}
            onInput={(event) => set({ text: event.currentTarget.value })}
          />
          <div class="grid">
            <Select
              label="Font"
              options={FONTS}
              value={item.font ?? "sans"}
              set={(font) => set({ font })}
            />
            <Select
              label="Align"
              options={ALIGNMENTS}
              value={item.align ?? "center"}
              set={(align) => set({ align })}
            />
            <Switch label="Bold" value={item.bold} set={(bold) => set({ bold })} />
            <Switch label="Italic" value={item.italic} set={(italic) => set({ italic })} />
          </div>
        </>
      )}
      <Colors label="Colour" value={item.color} set={(color) => set({ color })} />
      <div class="grid">
        {number("X", "x", -LIMITS.size, LIMITS.size)}
        {number("Y", "y", -LIMITS.size, LIMITS.size)}
        {number("Width", "width", 1, LIMITS.size)}
        {number("Height", "height", 1, LIMITS.size)}
        {number("Angle", "rotation", -360, 360)}
        <NumberField
          label="Opacity"
          min={0}
          max={100}
          value={item.opacity * 100}
          set={(to) => set({ opacity: to / 100 })}
        />
        {type === "rectangle" && number("Corners", "radius", 0, 400)}
        {type === "polygon" && !item.points && number("Sides", "sides", 3, LIMITS.sides, 8)}
        {(line || item.stroke) &&
          number("Stroke", "strokeWidth", 1, 200, line ? lineWidth(item) : 4)}
      </div>
      <Select
        label="Animation"
        options={ANIMATIONS}
        value={item.animation}
        set={(animation) => set({ animation })}
      />
      <div class="grid">
        {!line && (
          <Switch
            label="Outline"
            value={!!item.stroke}
            set={(on) => set({ stroke: on ? INK : undefined })}
          />
        )}
        {type !== "text" && (!line || item.hollow) && (
          <Switch label="Hollow" value={item.hollow} set={(hollow) => set({ hollow })} />
        )}
      </div>
      {item.stroke && !line && (
        <Colors label="Outline colour" value={item.stroke} set={(stroke) => set({ stroke })} />
      )}
    </section>
  );
}
