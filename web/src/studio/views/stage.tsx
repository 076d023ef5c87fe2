/** The canvas, and editing on it by pointer and keyboard. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Picture } from "../draw/picture";
import { dragged, rotated, stretched } from "../gestures";
import { canvasKey } from "../keys";
import { changeItem, findItem } from "../scene/edit";
import type { SceneStore } from "../scene/store";
import { CANVAS, type Item, type Point } from "../scene/types";
import { HANDLES, Selection, TextEditor } from "./selection";

/** In screen pixels: a press that wanders less than this is a click. */
const SLOP = 3;
const DOUBLE_CLICK_MS = 400;

interface Drag {
  item: Item;
  from: Point;
  handle?: string;
  pointer: number;
  moved?: boolean;
}

export function Stage({ store, playing }: { store: SceneStore; playing: boolean }) {
  const { scene } = store;
  const canvas = useRef<HTMLDivElement>(null);
  const drag = useRef<Drag | undefined>(undefined);
  const lastClick = useRef({ id: "", at: 0 });
  const [unit, setUnit] = useState(1);
  const [editing, setEditing] = useState<string>();
  const selected = findItem(scene, scene.selected);
  const edited = editing === selected?.id ? selected : undefined;

  useLayoutEffect(() => {
    const measure = () => setUnit(CANVAS.width / (canvas.current?.clientWidth || CANVAS.width));
    if (canvas.current) new ResizeObserver(measure).observe(canvas.current);
  }, []);

  function at({ clientX, clientY }: PointerEvent): Point {
    const { left = 0, top = 0 } = canvas.current?.getBoundingClientRect() ?? {};
    return { x: (clientX - left) * unit, y: (clientY - top) * unit };
  }

  function press(event: PointerEvent) {
    const target = event.target as Element;
    if (event.button !== 0 || !event.isPrimary || target.matches("textarea")) return;
    const handle = target.closest("[data-handle]")?.getAttribute("data-handle") ?? undefined;
    const id = target.closest("[data-item]")?.getAttribute("data-item") ?? null;
    const item = handle ? selected : findItem(scene, id);
    store.select(item?.id ?? null);
    drag.current = item && { item, from: at(event), handle, pointer: event.pointerId };
    canvas.current?.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent) {
    const now = drag.current;
    if (now?.pointer !== event.pointerId || !findItem(store.scene, now.item.id)) return;
    const { item, from, handle } = now;
    const to = at(event);
    now.moved ||= Math.hypot(to.x - from.x, to.y - from.y) > SLOP * unit;
    if (!now.moved) return;
    const side = HANDLES[handle ?? ""];
    const others = event.altKey ? [] : scene.items.filter(({ id }) => id !== item.id);
    const changes = side
      ? stretched(item, side, from, to, event.shiftKey)
      : handle
        ? rotated(item, to)
        : dragged(item, from, to, others);
    store.update((current) => changeItem(current, item.id, changes), now);
  }

  /** Counts the clicks itself, since a double tap raises no event. */
  function release({ timeStamp }: PointerEvent) {
    const { item, moved } = drag.current ?? {};
    drag.current = undefined;
    if (!item || moved) return;
    const again =
      lastClick.current.id === item.id && timeStamp - lastClick.current.at < DOUBLE_CLICK_MS;
    lastClick.current = { id: item.id, at: timeStamp };
    if (again && item.type === "text") setEditing(item.id);
  }

  function key(event: KeyboardEvent) {
    if (event.target !== canvas.current) return;
    if (event.key === "Enter" && selected?.type === "text") setEditing(selected.id);
    else if (!canvasKey(event, store)) return;
    event.preventDefault();
  }

  const items = scene.items.filter((item) => item !== edited);
  return (
    <div class="stage" onPointerDown={(e) => e.target === e.currentTarget && store.select(null)}>
      <div
        ref={canvas}
        class="canvas"
        role="application"
        aria-label="Canvas. N selects the next item, and the arrow keys move it."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the editing keys
        tabIndex={0}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={release}
        onKeyDown={key}
      >
        <svg class="picture" viewBox={`0 0 ${CANVAS.width} ${CANVAS.height}`} aria-hidden="true">
          <Picture scene={{ ...scene, items }} animated={playing} editable />
        </svg>
        {selected && !edited && <Selection item={selected} unit={unit} />}
        {edited && (
          <TextEditor
            item={edited}
            unit={unit}
            onInput={(text) =>
              store.update((now) => changeItem(now, edited.id, { text }), `text ${edited.id}`)
            }
            onDone={(byKey) => {
              setEditing(undefined);
              if (byKey) canvas.current?.focus();
            }}
          />
        )}
        <p class="unseen" aria-live="polite">
          {selected &&
            `${selected.text ?? selected.type} at ${Math.round(selected.x)}, ${Math.round(selected.y)}`}
        </p>
      </div>
    </div>
  );
}
