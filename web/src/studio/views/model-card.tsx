/** Choosing a model, agreeing to it, and watching it load. */

import type { Offer } from "../../actions/types";
import { keyOf, type StudioModels } from "../models";
import { Button } from "./controls";

const PLACES = {
  browser: "in your browser",
  gpu: "on your GPU",
  cpu: "on your CPU",
  cloud: "in the cloud",
};
const STAGES = {
  downloading: "Downloading",
  starting: "Starting the model…",
  reading: "The model is reading its instructions…",
};

export const formatSize = (bytes: number) =>
  bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

function terms({ place, where, tuned }: Offer): string {
  if (place === "cloud")
    return `Your commands and a list of what is on the canvas are sent to ${where}.`;
  if (place === "browser") return "Your browser has it already, and it runs on your device.";
  if (place === "gpu" || tuned) return "It runs in this tab, so your commands stay on your device.";
  return (
    "It runs in this tab, but slowly without a graphics processor: a few minutes to start, " +
    "then up to a minute a command. It also makes more mistakes."
  );
}

export function ModelCard({ models, onStart }: { models: StudioModels; onStart(): void }) {
  const { offers, chosen, progress, problem, ready } = models;
  if (!chosen) {
    const none = models.preparing
      ? "The model is being prepared…"
      : "No model is on offer for this device.";
    return <p class="engine">{problem || none}</p>;
  }
  const measured = progress?.stage === "downloading" ? progress : undefined;
  return (
    <div class="engine" data-ready={ready}>
      <select
        aria-label="Model"
        value={keyOf(chosen)}
        onChange={(event) => models.choose(event.currentTarget.value)}
      >
        {offers.map((offer) => (
          <option key={keyOf(offer)} value={keyOf(offer)}>
            {offer.label}, {PLACES[offer.place]}
          </option>
        ))}
      </select>
      {(!ready || chosen.place === "cloud") && <p>{terms(chosen)}</p>}
      {problem && <p role="alert">{problem}</p>}
      {progress && (
        <>
          <div class="row">
            <b>
              {STAGES[progress.stage]}{" "}
              {measured && `${formatSize(measured.loaded)} of ${formatSize(measured.total)}`}
            </b>
            <Button onClick={() => models.stop()}>Cancel</Button>
          </div>
          {measured ? (
            <progress
              key="measured"
              aria-label="Download"
              value={measured.loaded}
              max={measured.total || 1}
            />
          ) : (
            <progress key="unknown" aria-label="Starting" />
          )}
        </>
      )}
      {!ready && !progress && (
        <Button class="primary" data-action="start" onClick={onStart}>
          {chosen.download
            ? `Download the model (${formatSize(chosen.download)})`
            : "Use this model"}
        </Button>
      )}
    </div>
  );
}
