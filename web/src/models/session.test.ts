/** A session's progress, cancellation and failure. */

import { expect, test, vi } from "vitest";
import { EngineError } from "./errors";
import { type LoadOptions, ModelSession } from "./session";

const RUNNING = new AbortController().signal;

/** An offer whose loading ends when the test says so. */
function slowOffer(download = 0) {
  const model = { close: vi.fn() };
  const offer = {
    download,
    model,
    finish: () => {},
    report: (() => {}) as LoadOptions["onProgress"],
    load: ({ onProgress }: LoadOptions) =>
      new Promise<typeof model>((resolve) => {
        offer.report = onProgress;
        offer.finish = () => resolve(model);
      }),
  };
  return offer;
}

test("a job is skipped during the download, and waits while the model starts", async () => {
  const [session, offer] = [new ModelSession(), slowOffer(10)];
  const started = session.start(offer);
  expect(session.progress).toEqual({ stage: "downloading", loaded: 0, total: 10 });
  expect(await session.run(RUNNING, (model) => model)).toBeUndefined();
  offer.report({ stage: "starting", loaded: 10, total: 10 });
  const job = session.run(RUNNING, (model) => model);
  offer.finish();
  expect([await started, await job]).toEqual([offer.model, offer.model]);
  expect(session.progress).toBeUndefined();
});

test("a model that arrives after a cancel is closed, and is no failure", async () => {
  const [session, offer, cancel] = [new ModelSession(), slowOffer(), new AbortController()];
  const started = session.start(offer, cancel.signal);
  cancel.abort();
  await expect(started).rejects.toBeDefined();
  offer.report({ stage: "starting", loaded: 0, total: 0 });
  offer.finish();
  await vi.waitFor(() => expect(offer.model.close).toHaveBeenCalledOnce());
  expect([session.model, session.progress, session.fault].filter(Boolean)).toEqual([]);
});

test("a cancel leaves a loaded model alone, and a failed job frees it", async () => {
  const onFailure = vi.fn();
  const [session, offer] = [new ModelSession(onFailure), slowOffer()];
  const cancel = new AbortController();
  const started = session.start(offer, cancel.signal);
  offer.finish();
  await started;
  cancel.abort();
  expect(session.model).toBe(offer.model);

  const lost = new EngineError("gpu-lost", "Lost.");
  await session.run(RUNNING, () => Promise.reject(lost));
  expect([session.model, session.fault]).toEqual([undefined, "gpu-lost"]);
  expect(onFailure).toHaveBeenCalledExactlyOnceWith(lost);
  expect(offer.model.close).toHaveBeenCalledOnce();
});
