/** What stands above the question box: the offer of a model, its progress, or its failure. */

import type { LoadProgress } from "../../models/engines/engine";
import { sizeOf } from "../../models/size";
import type { AnswerModel } from "../answer-model";
import { formatSize, useText } from "../strings";
import { Icon } from "./icon";

export function ModelCard({ model }: { model: AnswerModel }) {
  const text = useText();
  const { status, place } = model;
  const { fault, progress } = model.session;
  const writer = model.usableOffer(place)?.writer;
  if (progress) return <Loading progress={progress} cancel={() => model.cancel()} />;
  if (!writer || (status !== "offered" && !fault)) return null;

  const stored = model.stored.includes(place);
  const local = stored ? text.offerStored : text.offerBody(formatSize(sizeOf(writer), text));
  const terms = place === "cloud" ? text.cloudModeBody(model.config?.cloud?.host ?? "") : local;
  return (
    <div class={`card model-card ${status}`}>
      <Icon name={fault ? "alert" : place === "cloud" ? "cloud" : "device"} />
      <div>
        <b dir="auto">{fault ? text.faults[fault] : text.offer}</b>
        <p dir="auto">{fault ? text.quotesStillWork : terms}</p>
        <div class="actions">
          <button
            type="button"
            class="button primary"
            data-action="accept"
            onClick={() => model.start(place)}
          >
            {fault ? text.retry : stored ? text.use : text.download}
          </button>
          <button type="button" class="button plain" onClick={() => model.turnOff()}>
            {text.decline}
          </button>
        </div>
      </div>
    </div>
  );
}

export function Loading({ progress, cancel }: { progress: LoadProgress; cancel(): void }) {
  const text = useText();
  const { stage, loaded, total } = progress;
  const measured = stage === "downloading";
  return (
    <div class="card model-loading">
      <p>
        <b dir="auto">{text[stage]}</b>
        {measured && <bdi>{text.progress(formatSize(loaded, text), formatSize(total, text))}</bdi>}
      </p>
      <button type="button" class="button plain" onClick={cancel}>
        {text.cancel}
      </button>
      {measured ? (
        <progress key="measured" aria-label={text[stage]} value={loaded} max={total} />
      ) : (
        <progress key="unknown" aria-label={text[stage]} />
      )}
    </div>
  );
}
