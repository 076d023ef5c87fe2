/** From a server's configuration to models that an assistant can use. */

import type { Api, ModelFile, SiteConfig, Writer } from "../api";
import { isStored } from "../engines/cache";
import { cloudEngine } from "../engines/cloud";
import { checkGpu } from "../engines/device";
import type { Engine } from "../engines/engine";
import { type Device, loadEngine, sizeOf } from "../engines/load";
import type { Encoders } from "../search/encoders";
import type { SearchModels } from "../search/types";
import type { Model, Offer } from "./types";

export type Writers = Pick<SiteConfig, "writer" | "cpu_writer" | "cloud">;

/** Files are named relative to `base`. */
export async function offersIn(config: Writers, api: Api, base: string): Promise<Offer[]> {
  const located = <T extends { files: ModelFile[] }>(model: T): T => ({
    ...model,
    files: model.files.map((file) => ({ ...file, url: new URL(file.url, base).href })),
  });

  function withEmbedder(engine: Engine): Model {
    const closer = new AbortController();
    let encoders: Promise<Encoders> | undefined;
    const load = async () => {
      const models = await api.get<SearchModels>("tool-embedder");
      const { Encoders } = await import("../search/encoders");
      return Encoders.load(
        { ...models, embedder: located(models.embedder) },
        { backend: "wasm", signal: closer.signal, onProgress() {}, onFallback() {} },
      );
    };
    return {
      tier: engine.tier,
      generate: (prompt, signal) => engine.generate(prompt, signal),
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
      withEmbedder(await loadEngine(located(writer), { device, signal, onProgress })),
  });

  const { writer, cpu_writer, cloud } = config;
  const offers: Offer[] = [];
  const gpu = writer && (await checkGpu(writer.gpu));
  if (writer && gpu?.ok) offers.push(await onDevice(writer, "gpu", gpu.adapter));
  if (cpu_writer) offers.push(await onDevice(cpu_writer, "cpu", ""));
  if (cloud) {
    const load = async () => withEmbedder(cloudEngine(api, cloud));
    offers.push({ place: "cloud", label: cloud.label, where: cloud.host, download: 0, load });
  }
  return offers;
}
