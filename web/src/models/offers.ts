/** Turns a site's chat models into offers: whether each can run here, and how to load it. */

import type { AnswerRole, Api, ModelFile, SiteConfig, Writer } from "../shared/api";
import { buildForGpu, isTooLarge } from "./device/fit";
import type { GpuObstacle } from "./device/gpu";
import { cloudEngine } from "./engines/cloud";
import type { Engine } from "./engines/engine";
import { hasBuiltInModel } from "./engines/prompt-api";
import { importOrFail } from "./errors";
import { deviceOf, PLACE_OF_ROLE, type Place } from "./roles";
import type { Loadable } from "./session";

export type Obstacle = GpuObstacle | "not-built-in";

export interface ModelOffer extends Loadable<Engine> {
  place: Place;
  /** On a GPU, this is the build of the model that suits it. */
  writer: Writer;
  /** The name of the GPU that it would run on. */
  adapter?: string;
  /** Why it cannot run on this device. */
  obstacle?: Obstacle;
}

export interface ModelServer {
  api: Api;
  /** The address that model files and `static/` are under, if they are not beside the API. */
  base?: string;
}

/** An offer for each of these roles that the site has a model for, usable here or not. */
export async function findOffers(
  server: ModelServer,
  config: Partial<Pick<SiteConfig, AnswerRole>>,
  roles: AnswerRole[],
): Promise<ModelOffer[]> {
  const offers: ModelOffer[] = [];
  for (const role of roles) {
    const writer = config[role];
    if (writer) offers.push(await makeOffer(server, writer, PLACE_OF_ROLE[role]));
  }
  return offers;
}

export async function makeOffer(
  { api, base }: ModelServer,
  configured: Writer,
  place: Place,
): Promise<ModelOffer> {
  const { writer, adapter, obstacle } = await checkFit(configured, place);
  const load: ModelOffer["load"] = async (options) => {
    if (place === "cloud") return cloudEngine(api, writer);
    const located = base ? withAbsoluteFiles(writer, base) : writer;
    const { loadEngine } = await importOrFail(import("./engines/load"));
    const server = base ?? `${location.origin}${api.server}/`;
    return loadEngine(located, { ...options, device: deviceOf(place), server });
  };
  return { place, writer, adapter, obstacle, load };
}

export function withAbsoluteFiles<T extends { files: ModelFile[] }>(model: T, base: string): T {
  const files = model.files.map((file) => ({ ...file, url: new URL(file.url, base).href }));
  return { ...model, files };
}

async function checkFit(
  writer: Writer,
  place: Place,
): Promise<Pick<ModelOffer, "writer" | "adapter" | "obstacle">> {
  switch (place) {
    case "browser":
      return { writer, obstacle: (await hasBuiltInModel(writer)) ? undefined : "not-built-in" };
    case "gpu": {
      const { writer: build, gpu } = await buildForGpu(writer);
      return { writer: build, ...(gpu.ok ? { adapter: gpu.adapter } : { obstacle: gpu.reason }) };
    }
    case "cpu":
      return { writer, obstacle: (await isTooLarge(writer)) ? "size" : undefined };
    case "cloud":
      return { writer };
  }
}
