/** The panel's icons and icon buttons. */

import type { ButtonHTMLAttributes } from "preact";
import { CHAT, CLOSE } from "../icon-paths";

const OUTLINES = {
  chat: CHAT,
  close: CLOSE,
  alert: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 8v4.5M12 16v.1",
  back: "M19 12H5M11 6l-6 6 6 6",
  check: "M5 12.5l4.5 4.5L19 7.5",
  cloud: "M7 18.5a4.5 4.5 0 0 1-.6-8.96 6 6 0 0 1 11.7 1.02A4 4 0 0 1 17.5 18.5z",
  copy: "M10 8h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2zM4 15V6a2 2 0 0 1 2-2h9",
  widen: "M4 10V4h6M4 4l6 6M20 14v6h-6M20 20l-6-6",
  narrow: "M10 4v6H4M4 4l6 6M14 20v-6h6M20 20l-6-6",
  device: "M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4",
  expand: "M6 9.5l6 6 6-6",
  form: "M11 5H6a2 2 0 0 0-2 2v11a2 2 0 0 0 2 2h11a2 2 0 0 0 2-2v-5M18 3l3 3-8 8-4 1 1-4z",
  outside: "M14 4h6v6M20 4l-9 9M18 14v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4",
  up: "M7 11H3v9h4zM7 11l4-8c2 0 3 1.5 2.5 3.5L13 9.5h5.5a2 2 0 0 1 2 2.4l-1.3 6.5a2 2 0 0 1-2 1.6H7z",
  down: "M7 13H3V4h4zM7 13l4 8c2 0 3-1.5 2.5-3.5l-.5-3h5.5a2 2 0 0 0 2-2.4l-1.3-6.5a2 2 0 0 0-2-1.6H7z",
  lock: "M7 11h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 11V7a4 4 0 0 1 8 0v4",
  page: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5M9 13h6M9 17h4",
  quote: "M10 13H4V6h6v7c0 3-1.5 4.5-4 5.5M20 13h-6V6h6v7c0 3-1.5 4.5-4 5.5",
  restart: "M4.5 14a8 8 0 1 0 1.3-6.8L4 9.5M4 4.5v5h5",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM20 20l-4-4",
  send: "M12 19V5M6 11l6-6 6 6",
  settings:
    "M4 7.5h8M17 7.5h3M4 16.5h3M12 16.5h8M14.5 5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM9.5 14a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  stop: "M7.5 7.5h9v9h-9z",
};

type Name = keyof typeof OUTLINES;

export function Icon({ name }: { name: Name }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

type Props = { icon: Name; label: string } & ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon, label, ...rest }: Props) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
