/** The Actions module: all that an app imports. */

import { Api } from "../shared/api";
import { AppAssistant } from "./assistant";
import { offersIn } from "./offers";
import type { CreateAssistant, OfferModels } from "./types";

export const createAssistant: CreateAssistant = (app) => new AppAssistant(app);

export const offerModels: OfferModels = async (server, site = "default", vocabulary = {}) => {
  const api = new Api(site, server.replace(/\/$/, ""));
  const base = new URL(`${api.server}/`, location.href).href;
  return offersIn(await api.config(), { api, base }, vocabulary.hash);
};
