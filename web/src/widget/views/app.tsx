import { useLayoutEffect, useRef } from "preact/hooks";
import type { Services } from "../ask";
import type { Conversation } from "../conversation";
import type { Width } from "../protocol";
import { useText } from "../strings";
import { Composer } from "./composer";
import { Icon, IconButton } from "./icon";
import { ModelCard } from "./model-card";
import { SearchCard } from "./search-card";
import { Settings } from "./settings";
import { Announcer, modelNote } from "./status";
import { Thread } from "./thread";

export type View = "chat" | "settings";

/** What the host page does for the panel. */
export interface Frame {
  width: Width;
  close(): void;
  resize(): void;
}

interface Props {
  conversation: Conversation;
  services: Services;
  view: View;
  show(view: View): void;
  /** Absent when the panel is a page of its own. */
  frame?: Frame;
}

export function focusQuestion(): void {
  document.querySelector<HTMLElement>(".composer textarea")?.focus();
}

export function App({ conversation, services, view, show, frame }: Props) {
  const { model, search } = services;
  const searchWaits = search.needsConsent || search.session.progress;
  const text = useText();
  const chatting = view === "chat";
  const focused = useRef<Element | null>(null);
  const toggleSettings = () => show(chatting ? "settings" : "chat");

  // Controls come and go as answers and downloads proceed, and must not take the focus with them.
  useLayoutEffect(() => {
    if (focused.current?.isConnected !== false || !document.hasFocus()) return;
    document.querySelector<HTMLElement>(chatting ? ".composer textarea" : ".settings")?.focus();
  });

  useLayoutEffect(() => {
    const onKey = ({ key, isComposing }: KeyboardEvent) => {
      if (key === "Escape" && !isComposing) (chatting ? frame?.close : toggleSettings)?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <main
      class="panel"
      aria-label={text.title}
      data-model={model.status}
      data-search={search.session.progress ? "loading" : search.needsConsent ? "offered" : "ready"}
      onFocusIn={({ target }) => {
        focused.current = target as Element;
      }}
    >
      <header>
        {chatting ? (
          <span class="mark">
            <Icon name="chat" />
          </span>
        ) : (
          <IconButton icon="back" label={text.back} onClick={toggleSettings} />
        )}
        <div class="heading">
          <h1>
            <bdi>{chatting ? model.config?.title || text.title : text.settings}</bdi>
          </h1>
          {chatting && <p>{text.subtitle}</p>}
        </div>
        {chatting && conversation.exchanges.length > 0 && (
          <IconButton icon="restart" label={text.startOver} onClick={() => conversation.clear()} />
        )}
        {chatting && (
          <IconButton
            icon="settings"
            label={text.settings}
            data-action="settings"
            onClick={toggleSettings}
          />
        )}
        {frame && frame.width !== "full" && (
          <IconButton
            icon={frame.width === "wide" ? "narrow" : "widen"}
            label={frame.width === "wide" ? text.narrow : text.widen}
            data-action="resize"
            onClick={frame.resize}
          />
        )}
        {frame && <IconButton icon="close" label={text.close} onClick={frame.close} />}
      </header>
      {!chatting && <Settings services={services} onChosen={toggleSettings} />}
      <div class="chat" hidden={!chatting}>
        <Thread conversation={conversation} services={services} waiting={Boolean(searchWaits)} />
        {chatting && (searchWaits ? <SearchCard search={search} /> : <ModelCard model={model} />)}
        <Composer conversation={conversation} maxLength={model.config?.max_question_length} />
        <p class="note" dir="auto">
          {search.fallback ? text.fallbacks[search.fallback] : modelNote(model, text)}
        </p>
      </div>
      <Announcer exchange={conversation.exchanges.at(-1)} model={model} />
    </main>
  );
}
