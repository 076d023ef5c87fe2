/** A code listing, with highlighting and a copy button. */

import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Block } from "../../shared/api";
import { useText } from "../strings";
import { IconButton } from "./icon";

const COPIED_MS = 2000;

export function Code({ text: code, language, marked }: Extract<Block, { kind: "code" }>) {
  const text = useText();
  const [coloured, setColoured] = useState<ComponentChild>();
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    // Offline, the listing stays plain.
    import("../highlight").then(
      ({ highlight }) => setColoured(highlight(code, language)),
      () => {},
    );
  }, [code, language]);

  async function copy({ currentTarget }: MouseEvent) {
    const listing = (currentTarget as Element).previousElementSibling as Element;
    try {
      await navigator.clipboard.writeText(code);
    } catch {
      // An insecure page has no clipboard, but its visitor can copy a selection.
      return getSelection()?.selectAllChildren(listing);
    }
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }

  return (
    <div class={marked ? "code marked" : "code"} dir="ltr">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <code>{coloured ?? code}</code>
      </pre>
      <IconButton
        icon={copied ? "check" : "copy"}
        label={copied ? text.copied : text.copy}
        data-action="copy"
        onClick={copy}
      />
    </div>
  );
}
