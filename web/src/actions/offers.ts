/** Presents a server's models as the public `Offer`s that an app chooses from. */

import { isStored } from "../models/cache/store";
import type { Encoders } from "../models/encoders/encoders";
import type { Engine } from "../models/engines/engine";
import { type ModelOffer, type ModelServer, makeOffer, withAbsoluteFiles } from "../models/offers";
import { PLACE_OF_ROLE, ROLES } from "../models/roles";
import { sizeOf } from "../models/size";
import { withoutVerifier } from "../models/without-verifier";
import type { SiteConfig, Writer } from "../shared/api";
import { asModel } from "./engine-model";
import type { Model, Offer } from "./types";

type Server = Required<ModelServer>;

/** The offers that can run on this device, best first. `hash` is that of the app's vocabulary. */
export async function offersIn(
  config: SiteConfig,
  server: Server,
  hash?: string,
): Promise<Offer[]> {
  const { tuned, cloud } = config;
  // An exported Studio's configuration has neither a cloud model nor `live`.
  const cloudAllowed = cloud && (config.cloud_actions || config.live.includes("cloud"));
  const roles = ROLES.filter(
    (role) => role !== "mobile_writer" && (role !== "cloud" || cloudAllowed),
  );

  async function present({ place, writer, adapter = "", load }: ModelOffer): Promise<Offer> {
    return {
      place,
      label: writer.label,
      where: place === "cloud" && cloud ? cloud.host : adapter,
      download: (await isStored(writer.files)) ? 0 : sizeOf(writer),
      load: async ({ signal = new AbortController().signal, onProgress = () => {} } = {}) =>
        withEmbedder(await load({ signal, onProgress }), server),
    };
  }

  const offers: Offer[] = [];
  if (tuned && tuned.tuned_for === hash) {
    offers.push({ ...(await present(await tunedOffer(server, tuned))), tuned: true });
  }
  for (const role of roles) {
    const writer = role === "writer" ? config.actions_writer : config[role];
    if (!writer) continue;
    const offer = await makeOffer(server, withoutVerifier(writer), PLACE_OF_ROLE[role]);
    if (!offer.obstacle) offers.push(await present(offer));
  }
  return offers;
}

/** A tuned model is small enough for the CPU of any device that has no GPU for it. */
async function tunedOffer(server: Server, tuned: Writer): Promise<ModelOffer> {
  const onGpu = await makeOffer(server, tuned, "gpu");
  return onGpu.obstacle ? makeOffer(server, tuned, "cpu") : onGpu;
}

/** The embedder loads on first use, since only an app with many tools needs it. */
function withEmbedder(engine: Engine, { api, base }: Server): Model {
  const closer = new AbortController();
  let encoders: Promise<Encoders> | undefined;
  const load = async () => {
    const models = await api.get("tool-embedder");
    const { Encoders } = await import("../models/encoders/encoders");
    return Encoders.load(
      { ...models, embedder: withAbsoluteFiles(models.embedder, base) },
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
