import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { sizeOf } from "../../engines/load";
import type { Services } from "../ask";
import type { Model, Place } from "../model";
import { formatSize, useText } from "../strings";
import { Icon } from "./icon";
import { MemorySettings } from "./memory";
import { whyQuotes } from "./status";

const NEGLIGIBLE_BYTES = 5e6;

const ACTIONS = { gpu: "accept", cpu: "allow-cpu", cloud: "allow-cloud" };

interface Props {
  services: Services;
  /** A model was chosen, and its progress shows in the conversation. */
  onChosen(): void;
}

export function Settings({ services, onChosen }: Props) {
  const { model, memory } = services;
  const text = useText();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="settings" aria-label={text.settings} tabIndex={0}>
      <h2>{text.modes}</h2>
      <Mode title={text.quotesMode} active={!model.session}>
        <p dir="auto">{text.quotesModeBody}</p>
        {model.session && (
          <button type="button" class="button" onClick={() => model.turnOff()}>
            {text.turnOff}
          </button>
        )}
      </Mode>
      {(["gpu", "cpu", "cloud"] as const).map((place) => (
        <WrittenMode key={place} place={place} services={services} onChosen={onChosen} />
      ))}
      {model.config?.preparing && <p dir="auto">{text.notes.preparing}</p>}
      <Storage model={model} />
      <MemorySettings memory={memory} />
      <h2>{text.privacy}</h2>
      <p dir="auto">
        {model.config?.privacy === "device" ? text.privacyOnDevice : text.privacyBody}
      </p>
      {model.config?.gaps && model.config.privacy !== "device" && <p dir="auto">{text.gapsKept}</p>}
    </section>
  );
}

function Mode(props: { title: string; active: boolean; children: ComponentChildren }) {
  const text = useText();
  return (
    <div class={props.active ? "card mode active" : "card mode"}>
      <div class="mode-title">
        <h3>{props.title}</h3>
        {props.active && (
          <span class="badge">
            <Icon name="check" />
            {text.inUse}
          </span>
        )}
      </div>
      {props.children}
    </div>
  );
}

function WrittenMode({ place, services: { model }, onChosen }: Props & { place: Place }) {
  const text = useText();
  const writer = model.offeredByOwner(place);
  if (!writer) return null;
  const onGpu = place === "gpu";
  const active = model.session?.place === place;
  const usable = active || model.writerOn(place);
  const obstacle = onGpu ? whyQuotes(model, text) : text.notes.language;
  const size = formatSize(sizeOf(writer), text);

  const body =
    place === "cloud"
      ? text.cloudModeBody(model.config?.cloud?.host ?? "")
      : text[`${place}ModeBody`];

  function choose() {
    model.start(place);
    onChosen();
  }

  return (
    <Mode title={text[`${place}Mode`]} active={active}>
      <p dir="auto">{usable ? body : obstacle}</p>
      <p class="facts">
        <bdi>{writer.label}</bdi>
        {place !== "cloud" && <bdi>{size}</bdi>}
        {onGpu && model.gpu?.ok && model.gpu.adapter && <bdi data-adapter>{model.gpu.adapter}</bdi>}
      </p>
      {usable && !active && (
        <button type="button" class="button" data-action={ACTIONS[place]} onClick={choose}>
          {model.stored.includes(place) ? text.use : `${text.download} (${size})`}
        </button>
      )}
    </Mode>
  );
}

function Storage({ model }: { model: Model }) {
  const text = useText();
  const [failed, setFailed] = useState(false);
  const [used, setUsed] = useState(0);

  // The browser's own count includes unfinished downloads and models that are no longer offered.
  useEffect(() => {
    navigator.storage?.estimate().then(
      ({ usage }) => setUsed(usage ?? 0),
      () => setUsed(0),
    );
  }, [model.stored]);

  if (used < NEGLIGIBLE_BYTES && model.stored.every((place) => place === "cloud")) return null;
  return (
    <>
      <h2>{text.storage}</h2>
      <p dir="auto">{text.storedBody(formatSize(used, text))}</p>
      {failed && <p role="alert">{text.eraseFailed}</p>}
      <button
        type="button"
        class="button danger"
        onClick={() => model.erase().catch(() => setFailed(true))}
      >
        {text.erase}
      </button>
    </>
  );
}
