/** Small pieces that several views use. */

import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Figure } from "../draw/picture";
import type { Item } from "../scene/types";

const OUTLINES = {
  spark: "M12 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2z",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10a5.2 5.2 0 0 1 0 10.4h-3",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H10a5.2 5.2 0 0 0 0 10.4h3",
  copy: "M10 9h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM5 15a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1h9a1 1 0 0 1 1 1",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  forward: "M12 20V9M7 13l5-5 5 5M5 4h14",
  backward: "M12 4v11M7 11l5 5 5-5M5 20h14",
  close: "M6 6l12 12M18 6L6 18",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7.5 7.5h9v9h-9z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  alert: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 8v4.5M12 16v.1",
  text: "M5 7V5h14v2M12 5v14M9 19h6",
  pause: "M9 6v12M15 6v12",
  play: "M8 5.5v13l10-6.5z",
};

export function Icon({ name }: { name: keyof typeof OUTLINES }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement>;

export function Button(props: ButtonProps) {
  return <button type="button" {...props} class={`button ${props.class ?? ""}`} />;
}

export function IconButton(props: { icon: keyof typeof OUTLINES; label: string } & ButtonProps) {
  const { icon, label, ...rest } = props;
  return (
    <Button aria-label={label} title={label} {...rest} class={`square ${props.class ?? ""}`}>
      <Icon name={icon} />
    </Button>
  );
}

export function Thumbnail({ item }: { item: Item }) {
  if (item.type === "text") return <Icon name="text" />;
  const reach = Math.max(item.width, item.height, 1) * 0.55;
  return (
    <svg
      class="thumbnail"
      viewBox={`${-reach} ${-reach} ${2 * reach} ${2 * reach}`}
      aria-hidden="true"
    >
      <Figure item={item} />
    </svg>
  );
}

export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <div class="heading">
        <h2>{props.title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {props.children}
    </dialog>
  );
}

export const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
