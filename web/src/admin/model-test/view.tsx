/** The test's form and results. It hands the runs to the page's own activation form. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { sizeOf } from "../../models/size";
import { type AnswerRole, Api, type Step } from "../../shared/api";
import { errorMessage } from "../../shared/errors";
import { useChanges } from "../../shared/use-changes";
import { megabytes } from "../format";
import { ModelTest, type TestRun } from "./model-test";

const MAX_QUESTIONS = 20;
const RETRY_MS = 3000;
const PLACE_NAMES = {
  browser: "on this device’s GPU",
  gpu: "on this device’s GPU",
  cpu: "on this device’s CPU",
  cloud: "in the cloud",
};

const seconds = (ms = 0) => `${(ms / 1000).toFixed(2)} s`;

export function mount(root: HTMLElement): void {
  const { root: server = "", site = "", role, saved = "" } = root.dataset;
  render(
    <ModelTestView api={new Api(site, server)} wanted={role as AnswerRole} saved={saved} />,
    root,
  );
}

function ModelTestView({ api, wanted, saved }: { api: Api; wanted: AnswerRole; saved: string }) {
  const [test, setTest] = useState<ModelTest>();
  const [runs, setRuns] = useState<TestRun[]>([]);
  const [stopper, setStopper] = useState<AbortController>();

  const [error, setError] = useState("");
  useChanges(test?.session);

  useEffect(() => {
    const open = () =>
      ModelTest.open(api, wanted).then(
        (found) => (found ? setTest(found) : setTimeout(open, RETRY_MS)),
        (problem) => setError(errorMessage(problem)),
      );
    open();
  }, [api, wanted]);

  useEffect(() => {
    const field = document.querySelector<HTMLInputElement>("#activate [name=runs]");
    const button = document.querySelector<HTMLButtonElement>("#activate button");
    if (!field || !button) return;
    field.value = JSON.stringify(
      runs.map(({ question, reply }) => ({ question, tier: reply.tier })),
    );
    button.disabled = Boolean(stopper) || runs.every(({ reply }) => reply.tier === "quote");
  }, [runs, stopper]);

  async function start(event: SubmitEvent) {
    event.preventDefault();
    if (!test || stopper) return;
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get("questions"));
    const questions = new Set(typed.split("\n").flatMap((line) => line.trim() || []));
    const controller = new AbortController();
    setStopper(controller);
    setRuns([]);
    setError("");
    try {
      await test.load(controller.signal);
      for (const question of [...questions].slice(0, MAX_QUESTIONS)) {
        const run = await test.run(question, controller.signal);
        setRuns((earlier) => [...earlier, run]);
      }
    } catch (problem) {
      if (controller.signal.aborted) return;
      // The next run starts the model afresh.
      test.session.close();
      setError(errorMessage(problem));
    } finally {
      setStopper(undefined);
    }
  }

  const progress = test?.session.progress;
  const downloading = progress?.stage === "downloading" && progress;
  return (
    <>
      <section>
        <h2>
          {test?.offer.writer.label ??
            (error ? "It cannot run here" : "The server is preparing the model…")}
        </h2>
        {test && (
          <p class="muted">
            It will run {PLACE_NAMES[test.offer.place]}.
            {test.offer.place === "cpu" && " That can take a minute or more for each question."}
            {test.offer.writer.files.length > 0 &&
              ` The download is ${megabytes(sizeOf(test.offer.writer))}.`}
          </p>
        )}
        <form class="stack" onSubmit={start}>
          <div class="field">
            <label for="questions">Questions that your visitors ask, one a line</label>
            <textarea id="questions" name="questions" rows={4} required defaultValue={saved} />
          </div>
          <div class="row">
            <button type="submit" class="primary" disabled={!test || Boolean(stopper)}>
              Run the test
            </button>
            {stopper && (
              <button type="button" onClick={() => stopper.abort()}>
                Stop
              </button>
            )}
            <span role="status" class="muted">
              {downloading
                ? `Downloading ${megabytes(downloading.loaded)} of ${megabytes(downloading.total)}`
                : stopper && (progress ? "Starting the model…" : `Question ${runs.length + 1}…`)}
            </span>
          </div>
        </form>
        {test?.session.model?.fallback && (
          <p class="notice">
            {test.session.model.fallback} It runs in wllama instead, which is slower.
          </p>
        )}
        {error && (
          <p class="notice error" role="alert">
            {error}
          </p>
        )}
      </section>
      {runs.map((run) => (
        <Result key={run.question} run={run} />
      ))}
    </>
  );
}

function Result({
  run: { question, passages, quote, reply, searchMs, totalMs },
}: {
  run: TestRun;
}) {
  const written = reply.tier !== "quote";
  const answered = reply.status === "answered";
  const steps = reply.trace ?? [];
  const evidence = steps.findLast((step) => step.evidence)?.evidence ?? [];
  return (
    <section data-tier={reply.tier}>
      <div class="row">
        <h2 class="grow" dir="auto">
          {question}
        </h2>
        <span class={written ? "badge good" : "badge"}>
          {written ? "Written" : answered ? "Quoted" : "Not answered"}
        </span>
      </div>
      <dl class="stages">
        <dt>Search</dt>
        <dd>
          {passages.map(({ url, title, section, text }) => (
            <details key={url + text}>
              <summary>{[...new Set([title, section])].filter(Boolean).join(" › ")}</summary>
              <p class="text muted">{text}</p>
            </details>
          ))}
          <small>Confidence {quote.confidence.toFixed(2)}</small>
        </dd>
        <dt>Evidence</dt>
        <dd class="text">{evidence.join("\n") || "None: the model was not asked to write."}</dd>
        {steps.map((step) => (
          <StepRows key={step.pass + step.ms} step={step} />
        ))}
        <dt>The visitor sees</dt>
        <dd class="text" dir="auto">
          <b>{reply.text}</b>
        </dd>
        <dt>Timings</dt>
        <dd>
          Search {seconds(searchMs)}
          {steps.map(({ pass, ms }) => ` · ${pass} ${seconds(ms)}`)} · in all {seconds(totalMs)}
        </dd>
      </dl>
    </section>
  );
}

function StepRows({ step: { pass, text, fault } }: { step: Step }) {
  return (
    <>
      <dt>{{ rewrite: "Rewrite", draft: "Draft", review: "Review" }[pass]}</dt>
      <dd dir="auto">{text}</dd>
      <dt>Verdict</dt>
      <dd>
        <span class={fault ? "badge bad" : "badge good"}>{fault ? "Rejected" : "Passed"}</span>{" "}
        {fault}
      </dd>
    </>
  );
}
