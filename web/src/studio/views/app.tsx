/** Studio's page: the header, the canvas and the side panel. */

import { useEffect, useState } from "preact/hooks";
import { useChanges } from "../../shared/use-changes";
import { historyKey } from "../keys";
import { SceneError } from "../scene/check";
import type { StudioServices } from "../services";
import { AssistantTab } from "./assistant";
import { Icon, IconButton } from "./controls";
import { Design } from "./design";
import { Header } from "./header";
import { Shapes } from "./shapes";
import { Stage } from "./stage";

const TABS = ["Design", "Assistant"] as const;

export function App(services: StudioServices) {
  const { store, chat, models, notices, pairing } = services;
  const [tab, setTab] = useState<(typeof TABS)[number]>("Design");
  const [playing, setPlaying] = useState(!matchMedia("(prefers-reduced-motion)").matches);
  useChanges(store, chat, models, notices, pairing);
  useEffect(() => {
    addEventListener("keydown", (event) => {
      const typing = (event.target as Element).matches("textarea, [type=text]");
      if (!typing && historyKey(event, store)) event.preventDefault();
    });
    // Any edit may be refused, and each refusal is worded for the user.
    addEventListener("error", (event) => {
      if (!(event.error instanceof SceneError)) return;
      event.preventDefault();
      notices.warn(event.error.message);
    });
  }, []);

  function switchTab({ key, currentTarget }: KeyboardEvent) {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    setTab(tab === "Design" ? "Assistant" : "Design");
    (currentTarget as Element).querySelector<HTMLElement>("[aria-selected=false]")?.focus();
  }

  return (
    <>
      <Header {...services}>
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause animations" : "Play animations"}
          onClick={() => setPlaying(!playing)}
        />
      </Header>
      <main>
        <Shapes store={store} />
        <Stage store={store} playing={playing} />
        <div class="side">
          <div role="tablist" aria-label="Panels" onKeyDown={switchTab}>
            {TABS.map((name) => (
              <button
                key={name}
                type="button"
                role="tab"
                aria-selected={name === tab}
                tabIndex={name === tab ? 0 : -1}
                onClick={() => setTab(name)}
              >
                {name === "Assistant" && <Icon name="spark" />}
                {name}
              </button>
            ))}
          </div>
          <div role="tabpanel" aria-label="Design" class="design" hidden={tab !== "Design"}>
            <Design store={store} />
          </div>
          <AssistantTab {...services} shown={tab === "Assistant"} />
        </div>
        <div role="status" class="notices">
          {notices.current && (
            <p class={notices.current.problem ? "problem" : ""}>
              <Icon name={notices.current.problem ? "alert" : "check"} />
              <span>{notices.current.text}</span>
              <IconButton icon="close" label="Dismiss" onClick={() => notices.dismiss()} />
            </p>
          )}
        </div>
      </main>
    </>
  );
}
