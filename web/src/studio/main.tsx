/** Starts Studio, and gives the page its `studio` object. */

import "./styles/studio.css";
import { render } from "preact";
import { Api, ownServer, request, type SiteConfig } from "../shared/api";
import { autosave, restore } from "./autosave";
import { Chat } from "./chat";
import { StudioModels } from "./models";
import { Notices } from "./notices";
import { Pairing } from "./pairing";
import { checkScene } from "./scene/check";
import { SceneStore } from "./scene/store";
import { studioAssistant } from "./tools/assistant";
import { App } from "./views/app";

const { served, vocabulary } = JSON.parse(document.getElementById("start")?.textContent ?? "");
const api = new Api(new URLSearchParams(location.search).get("site") ?? "default", ownServer());
const notices = new Notices();
const store = new SceneStore(restore(notices));
const assistant = studioAssistant(store, vocabulary);
const config = () => (served ? api.config() : request<SiteConfig>("config", {}));
const models = new StudioModels(assistant, api, config, vocabulary.hash);
const chat = new Chat(store, assistant, models);
const pairing = served ? new Pairing(api, assistant, notices) : undefined;

autosave(store, notices);
assistant.share();
// Browsers allow it only on https and loopback. Elsewhere Studio works, but not offline.
if (!served) void navigator.serviceWorker?.register("offline.js");

const studio = {
  load(scene: unknown): void {
    const checked = checkScene(scene);
    chat.erase();
    store.reset(checked);
  },
  scene: () => structuredClone(store.scene),
  say: (command: string) => chat.say(String(command)),
};
Object.assign(window, { studio });

const services = { store, chat, models, notices, pairing, api: served ? api : undefined };
render(<App {...services} />, document.body);
