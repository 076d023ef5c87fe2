/** From a server's configuration to models that an assistant can use. */

import { isStored } from "../models/cache/store";
import { buildForGpu, isTooLarge } from "../models/device/fit";
import type { Encoders } from "../models/encoders/encoders";
import type { SearchModels } from "../models/encoders/types";
import { cloudEngine } from "../models/engines/cloud";
import type { Device, Engine } from "../models/engines/engine";
import { loadEngine } from "../models/engines/load";
import { isReady } from "../models/engines/prompt-api";
import { sizeOf } from "../models/size";
import type { Api, ModelFile, SiteConfig, Writer } from "../shared/api";
import { asModel } from "./engine-model";
import type { Model, Offer } from "./types";

export type Writers = Pick<
  SiteConfig,
  "browser_writer" | "writer" | "cpu_writer" | "tuned" | "cloud"
> &
  Partial<Pick<SiteConfig, "live" | "cloud_actions">>;

/** Files are named relative to `base`, and `hash` is that of the app's vocabulary. */
export async function offersIn(
  config: Writers,
  api: Api,
  base: string,
  hash?: string,
): Promise<Offer[]> {
  const located = <T extends { files: ModelFile[] }>(model: T): T => ({
    ...model,
    files: model.files.map((file) => ({ ...file, url: new URL(file.url, base).href })),
  });

  function withEmbedder(engine: Engine): Model {
    const closer = new AbortController();
    let encoders: Promise<Encoders> | undefined;
    const load = async () => {
      const models = await api.get<SearchModels>("tool-embedder");
      const { Encoders } = await import("../models/encoders/encoders");
      return Encoders.load(
        { ...models, embedder: located(models.embedder) },
        { backend: "wasm", signal: closer.signal, onProgress() {}, onFallback() {} },
      );
    };
    return {
      ...asModel(engine),
      async embed(text, as, signal) {
        encoders ??= load().catch((error) => {
          encoders = undefined;
          throw error;
        });
        return (await encoders).embed(text, as, signal);
      },
      close() {
        closer.abort();
        return engine.close();
      },
    };
  }

  const onDevice = async (writer: Writer, device: Device, where: string): Promise<Offer> => ({
    place: device,
    label: writer.label,
    where,
    download: (await isStored(writer.files)) ? 0 : sizeOf(writer),
    load: async ({ signal = new AbortController().signal, onProgress = () => {} } = {}) =>
      withEmbedder(await loadEngine(located(writer), { device, server: base, signal, onProgress })),
  });

  const { browser_writer, writer, cpu_writer, tuned, cloud } = config;
  const offers: Offer[] = [];
  if (tuned && tuned.tuned_for === hash) {
    const { gpu } = await buildForGpu(tuned);
    const offer = await (gpu.ok ? onDevice(tuned, "gpu", gpu.adapter) : onDevice(tuned, "cpu", ""));
    offers.push({ ...offer, tuned: true });
  }
  if (browser_writer && (await isReady(browser_writer))) {
    offers.push({ ...(await onDevice(browser_writer, "gpu", "")), place: "browser" });
  }
  const build = writer && (await buildForGpu(writer));
  if (build?.gpu.ok) offers.push(await onDevice(build.writer, "gpu", build.gpu.adapter));
  if (cpu_writer && !(await isTooLarge(cpu_writer)))
    offers.push(await onDevice(cpu_writer, "cpu", ""));
  if (cloud && (config.cloud_actions || config.live?.includes("cloud"))) {
    const load = async () => withEmbedder(cloudEngine(api, cloud));
    offers.push({ place: "cloud", label: cloud.label, where: cloud.host, download: 0, load });
  }
  return offers;
}
