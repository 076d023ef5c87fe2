/** Keeps the scene in the browser, and the same in each of its tabs. */

import { errorMessage } from "../shared/errors";
import { readSetting, saveSetting } from "../shared/storage";
import type { Notices } from "./notices";
import { readScene, writeScene } from "./scene/file";
import { type SceneStore, samePicture } from "./scene/store";
import type { Scene } from "./scene/types";
import { STARTER } from "./starter";

const KEY = "tabside:studio:scene";
const PAUSE_MS = 300;

export function restore(notices: Notices): Scene {
  const saved = readSetting("localStorage", "studio", "scene");
  try {
    return saved === null ? STARTER : readScene(saved);
  } catch (error) {
    saveSetting("localStorage", "studio", "unreadable-scene", saved ?? "");
    notices.warn(`Your last poster could not be opened, and was set aside. ${errorMessage(error)}`);
    return STARTER;
  }
}

export function autosave(store: SceneStore, notices: Notices): void {
  let saved = store.scene;
  let timer = 0;
  let warned = false;

  function write(): void {
    if (samePicture(store.scene, saved)) return;
    try {
      localStorage.setItem(KEY, writeScene(store.scene));
      saved = store.scene;
    } catch {
      if (!warned) notices.warn("This browser cannot keep your poster. Use File, then Save.");
      warned = true;
    }
  }

  store.subscribe(() => {
    clearTimeout(timer);
    timer = window.setTimeout(write, PAUSE_MS);
  });
  addEventListener("pagehide", write);
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== KEY || !newValue) return;
    saved = readScene(newValue);
    store.update(() => saved);
  });
}
