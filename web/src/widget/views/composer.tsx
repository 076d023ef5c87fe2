/** The box in which the visitor types a question. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Conversation } from "../conversation";
import { useText } from "../strings";
import { IconButton } from "./icon";

/** Safari ends a composition before the keydown of its Enter, and marks that key with this code. */
const IME_KEY_CODE = 229;

interface Props {
  conversation: Conversation;
  maxLength?: number;
}

export function Composer({ conversation, maxLength }: Props) {
  const text = useText();
  const [draft, setDraft] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    if (!field.current) return;
    const { style } = field.current;
    style.height = "";
    if (draft) style.height = `${field.current.scrollHeight}px`;
  }, [draft]);

  function submit(event: Event) {
    event.preventDefault();
    field.current?.focus();
    if (!draft.trim()) return;
    setDraft("");
    conversation.askNow(draft.trim());
  }

  function onKeyDown(event: KeyboardEvent) {
    const composing = event.isComposing || event.keyCode === IME_KEY_CODE;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  }

  return (
    <form class="composer" onSubmit={submit}>
      <textarea
        ref={field}
        name="question"
        rows={1}
        dir="auto"
        enterkeyhint="send"
        aria-label={text.question}
        placeholder={text.placeholder}
        maxLength={maxLength}
        value={draft}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {conversation.busy && (
        <IconButton
          icon="stop"
          label={text.stop}
          data-action="stop"
          onClick={() => conversation.stop()}
        />
      )}
      <IconButton type="submit" icon="send" label={text.send} aria-disabled={!draft.trim()} />
    </form>
  );
}
