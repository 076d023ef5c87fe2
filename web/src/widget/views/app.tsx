/** The panel: its header, and the conversation or the settings. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { PanelServices } from "../ask";
import type { Conversation } from "../conversation";
import type { PanelWidth } from "../protocol";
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
export interface HostControls {
  width: PanelWidth;
  close(): void;
  resize(): void;
}

interface Props {
  conversation: Conversation;
  services: PanelServices;
  view: View;
  show(view: View): void;
  /** Absent when the panel is a page of its own. */
  hostControls?: HostControls;
}

export function focusQuestion(): void {
  document.querySelector<HTMLElement>(".composer textarea")?.focus();
}

export function App({ conversation, services, view, show, hostControls }: Props) {
  const { model, search } = services;
  const searchWaits = search.needsConsent || search.session.progress;
  const text = useText();
  const chatting = view === "chat";
  const focused = useRef<Element | null>(null);
  const toggleSettings = () => show(chatting ? "settings" : "chat");

  // When the focused control disappears, move the focus to one that is still there.
  useLayoutEffect(() => {
    if (focused.current?.isConnected !== false || !document.hasFocus()) return;
    document.querySelector<HTMLElement>(chatting ? ".composer textarea" : ".settings")?.focus();
  });

  useLayoutEffect(() => {
    const onKey = ({ key, isComposing }: KeyboardEvent) => {
      if (key === "Escape" && !isComposing) (chatting ? hostControls?.close : toggleSettings)?.();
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
        {hostControls && hostControls.width !== "full" && (
          <IconButton
            icon={hostControls.width === "wide" ? "narrow" : "widen"}
            label={hostControls.width === "wide" ? text.narrow : text.widen}
            data-action="resize"
            onClick={hostControls.resize}
          />
        )}
        {hostControls && (
          <IconButton icon="close" label={text.close} onClick={hostControls.close} />
        )}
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
