/** The Assistant tab. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Offer } from "../../actions/types";
import type { LogEntry } from "../chat";
import type { StudioServices } from "../services";
import { Button, Icon, IconButton } from "./controls";
import { formatSize, ModelCard } from "./model-card";
import { ReportDialog } from "./report";

const IDEAS = [
  "Add three orange stars at the top",
  "Make the background dark green",
  "Make the heart spin",
];

/** Failures already show in the log. */
const ignore = () => {};

export function AssistantTab({
  chat,
  models,
  notices,
  api,
  shown,
}: StudioServices & { shown: boolean }) {
  const [draft, setDraft] = useState("");
  const [reporting, setReporting] = useState<LogEntry>();
  const panel = useRef<HTMLDivElement>(null);
  const { chosen, offers, larger } = models;
  const last = chat.log.at(-1);
  const find = (selector: string) => panel.current?.querySelector<HTMLElement>(selector);

  useEffect(() => {
    if (last) find(".thread")?.scrollTo({ top: 1e6 });
  }, [last, last?.status, chat.struggling, models.ready, shown]);

  /** A download, or the cloud, waits for a click on the button that states its terms. */
  function send(command: string) {
    const agreed =
      models.ready || models.progress || (chosen?.download === 0 && chosen.place !== "cloud");
    setDraft(agreed ? "" : command);
    if (!agreed) find("[data-action=start]")?.focus();
    else if (command.trim()) chat.say(command).catch(ignore);
  }

  function start() {
    models.start().catch(ignore);
    send(draft);
    find("input[type=text]")?.focus();
  }

  const deleteModels = () =>
    models.erase().then(
      () => notices.inform("The stored models are deleted."),
      () => notices.warn("They could not be deleted. Close Studio’s other tabs and try again."),
    );

  return (
    <div ref={panel} role="tabpanel" aria-label="Assistant" class="assistant" hidden={!shown}>
      <div class="thread">
        <ModelCard models={models} onStart={start} />
        <div role="log" aria-label="Commands">
          {chat.log.map((entry, at) => (
            <article key={at} class={entry.status}>
              <p class="command" dir="auto">
                {entry.command}
              </p>
              <Result entry={entry} />
              <div class="chips">
                {entry === last &&
                  entry.options?.map((option) => (
                    <Button key={option} class="lined" onClick={() => send(option)}>
                      {option}
                    </Button>
                  ))}
                {api && entry.failed && chat.scenes.has(entry) && (
                  <Button
                    class="link"
                    disabled={entry.reported}
                    onClick={() => setReporting(entry)}
                  >
                    {entry.reported ? "Reported" : "Report…"}
                  </Button>
                )}
              </div>
            </article>
          ))}
        </div>
        {!last && chosen && (
          <div class="ideas">
            <p>Say what to add or change. For example:</p>
            {IDEAS.map((idea) => (
              <Button key={idea} class="lined" onClick={() => send(idea)}>
                {idea}
              </Button>
            ))}
          </div>
        )}
        {larger && chat.struggling && !chat.busy && (
          <div class="engine offer">
            <b>Try a larger model?</b>
            <p>{handOverTerms(larger)} You can come back at any time.</p>
            <div class="row end">
              <Button onClick={() => chat.dismissHandOver()}>Not now</Button>
              <Button class="primary" onClick={() => chat.handOver(larger).catch(ignore)}>
                Hand over
              </Button>
            </div>
          </div>
        )}
      </div>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          send(draft);
        }}
      >
        <input
          type="text"
          aria-label="Command"
          placeholder="Add a red circle…"
          dir="auto"
          enterKeyHint="send"
          disabled={!chosen}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        {chat.busy ? (
          <IconButton
            key="stop"
            icon="stop"
            label="Stop"
            class="primary"
            onClick={() => chat.stop()}
          />
        ) : (
          <IconButton
            key="send"
            icon="send"
            label="Send"
            class="primary"
            type="submit"
            disabled={!chosen}
          />
        )}
      </form>
      <div class="row small">
        <label title="Also aligning, outlines, polygons, free forms and export">
          <input
            type="checkbox"
            checked={models.full}
            onChange={(e) => Object.assign(models, { full: e.currentTarget.checked })}
          />
          All tools
        </label>
        {last && (
          <Button class="link" onClick={() => chat.erase()}>
            Erase log
          </Button>
        )}
        {offers.some(
          ({ place, download }) => (place === "gpu" || place === "cpu") && !download,
        ) && (
          <Button class="link" onClick={deleteModels}>
            Delete model
          </Button>
        )}
      </div>
      {reporting && api && (
        <ReportDialog
          {...{ api, chat }}
          entry={reporting}
          onClose={() => setReporting(undefined)}
        />
      )}
    </div>
  );
}

function handOverTerms({ place, label, where, download }: Offer): string {
  if (place === "cloud")
    return `This conversation and a list of what is on the canvas go to ${label} at ${where}.`;
  return `${label} also runs on your device${download ? `, after a download of ${formatSize(download)}` : ""}.`;
}

function Result({ entry: { status, lines, undone } }: { entry: LogEntry }) {
  if (status === "working") return <p class="result">Working…</p>;
  return (
    <>
      {lines.map((line, at) => (
        <p key={at} class="result">
          {status === "done" && <Icon name={undone ? "undo" : "check"} />}
          {status === "failed" && <Icon name="alert" />}
          {undone ? <del>{line}</del> : <span>{line}</span>}
        </p>
      ))}
    </>
  );
}
