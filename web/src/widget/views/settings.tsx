/** The settings view: how answers are given, storage, memory and privacy. */

import type { ComponentChildren } from "preact";
import { PLACES, type Place } from "../../models/roles";
import { sizeOf } from "../../models/size";

import type { AnswerModel } from "../answer-model";
import type { PanelServices } from "../ask";
import { formatSize, useText } from "../strings";
import { Icon } from "./icon";
import { MemorySection } from "./memory";
import { Loading } from "./model-card";
import { whyQuotes } from "./status";
import { Storage } from "./storage";

const ACTIONS = { browser: "allow-browser", gpu: "accept", cpu: "allow-cpu", cloud: "allow-cloud" };

interface Props {
  services: PanelServices;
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
      <Mode title={text.quotesMode} active={!PLACES.some((place) => isInUse(model, place))}>
        <p dir="auto">{text.quotesModeBody}</p>
        {model.session.offer && (
          <button type="button" class="button" onClick={() => model.turnOff()}>
            {text.turnOff}
          </button>
        )}
      </Mode>
      {PLACES.map((place) => (
        <WrittenMode key={place} place={place} services={services} onChosen={onChosen} />
      ))}
      {model.cancelled && <p dir="auto">{text.cancelled}</p>}
      {model.config?.preparing && <p dir="auto">{text.notes.preparing}</p>}
      <Storage model={model} />
      <MemorySection memory={memory} />
      <h2>{text.privacy}</h2>
      <p dir="auto">
        {model.config?.privacy === "device" ? text.privacyOnDevice : text.privacyBody}
      </p>
      {model.config?.gaps && model.config.privacy !== "device" && <p dir="auto">{text.gapsKept}</p>}
    </section>
  );
}

/** A model that is still loading, or lacks the visitor's language, writes nothing. */
const isInUse = (model: AnswerModel, place: Place) =>
  model.status === "ready" &&
  model.session.offer?.place === place &&
  Boolean(model.usableOffer(place));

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
  const offer = model.offerAt(place);
  if (!offer) return null;
  const { writer, adapter } = offer;
  const onGpu = place === "gpu";
  const chosen = model.session.offer?.place === place;
  const progress = chosen && model.session.progress;
  const active = isInUse(model, place);
  const usable = model.usableOffer(place);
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
      {active && model.session.model?.fallback && <p dir="auto">{text.slowerEngine}</p>}
      <p class="facts">
        <bdi>{writer.label}</bdi>
        {writer.files.length > 0 && <bdi>{size}</bdi>}
        {adapter && <bdi data-adapter>{adapter}</bdi>}
      </p>
      {progress && <Loading progress={progress} cancel={() => model.cancel()} />}
      {usable && !chosen && (
        <button type="button" class="button" data-action={ACTIONS[place]} onClick={choose}>
          {model.stored.includes(place) ? text.use : `${text.download} (${size})`}
        </button>
      )}
    </Mode>
  );
}
