/** The header, with the File menu, undo and export. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { errorMessage } from "../../shared/errors";
import { exportAs, type Format } from "../draw/export";
import { SHORTCUTS } from "../keys";
import { emptyScene } from "../scene/edit";
import { openScene } from "../scene/file";
import type { StudioServices } from "../services";
import { Connect } from "./connect";
import { Button, Dialog, Icon, IconButton } from "./controls";

export function Header({
  store,
  notices,
  pairing,
  children,
}: StudioServices & { children: ComponentChildren }) {
  const [dialog, setDialog] = useState<"connect" | "keys">();
  const picker = useRef<HTMLInputElement>(null);
  const closeDialog = () => setDialog(undefined);

  const download = (format: Format) => () =>
    exportAs(format, store.scene).catch((error) =>
      notices.warn(`Export failed. ${errorMessage(error)}`),
    );

  async function open(input: HTMLInputElement) {
    const [file] = input.files ?? [];
    input.value = "";
    if (!file) return;
    try {
      const scene = await openScene(file);
      store.update(() => scene);
      notices.inform(`Opened ${file.name}.`);
    } catch (error) {
      notices.warn(`${file.name} was not opened. ${errorMessage(error)}`);
    }
  }

  function startOver() {
    store.update(emptyScene);
    notices.inform("Undo brings the last poster back.");
  }

  const menu: [string, () => unknown][] = [
    ["New poster", startOver],
    ["Open…", () => picker.current?.click()],
    ["Save", download("json")],
    ["Export PNG", download("png")],
    ["Export animated SVG", download("svg")],
    ["Keyboard shortcuts", () => setDialog("keys")],
  ];

  return (
    <header>
      <h1>
        <Icon name="spark" />
        <span>Studio</span>
      </h1>
      <Button popoverTarget="file">File</Button>
      <div id="file" class="menu" popover="auto">
        {menu.map(([label, act]) => (
          <Button key={label} popoverTarget="file" popoverTargetAction="hide" onClick={act}>
            {label}
          </Button>
        ))}
      </div>
      <input
        ref={picker}
        type="file"
        accept=".json"
        hidden
        onChange={(e) => open(e.currentTarget)}
      />
      <IconButton icon="undo" label="Undo" disabled={!store.canUndo} onClick={() => store.undo()} />
      <IconButton icon="redo" label="Redo" disabled={!store.canRedo} onClick={() => store.redo()} />
      {children}
      <span class="gap" />
      {pairing && (
        <Button class={pairing.used ? "lined live" : "lined"} onClick={() => setDialog("connect")}>
          {pairing.used ? "Connected" : "Connect"}
        </Button>
      )}
      <Button class="primary roomy" onClick={download("png")}>
        Download
      </Button>
      {dialog === "connect" && pairing && <Connect pairing={pairing} onClose={closeDialog} />}
      {dialog === "keys" && (
        <Dialog title="Keyboard shortcuts" onClose={closeDialog}>
          <p>These work while the canvas has the focus.</p>
          <dl>
            {SHORTCUTS.map(([keys, effect]) => [
              <dt key={keys}>{keys}</dt>,
              <dd key={effect}>{effect}</dd>,
            ])}
          </dl>
        </Dialog>
      )}
    </header>
  );
}
