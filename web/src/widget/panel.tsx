/** The panel's entry point: it joins the state, the host page and the views. */

import { render } from "preact";
import { Search } from "../answers/search";
import { Api } from "../shared/api";
import { Model } from "./answer-model";
import { type Look, readLook } from "./appearance";
import { Conversation } from "./conversation";
import { Reports } from "./events";
import { FormHelp } from "./forms/assistant";
import { connectToHost } from "./host";
import { Recollection } from "./memory-settings";
import type { Wish } from "./protocol";
import { stringsFor, Text } from "./strings";
import { App, type Frame, focusQuestion, type View } from "./views/app";
import "./styles/panel.css";

const site = new URLSearchParams(location.search).get("site") || "default";
const host = location.hash.slice(1);
const api = new Api(site, "", host);
const search = new Search(api);
const memory = new Recollection(site);
const model = new Model(api, site, (config) => {
  search.configure(config);
  memory.configure(config);
});
const forms = new FormHelp(api, model);
const reports = new Reports(api, model);
const services = { api, search, model, memory, forms, reports, origin: location.origin };
const conversation = new Conversation(services, site);
memory.onErased = () => conversation.clear();
// Both engines have the one GPU, and what took it from one is about to take it from the other.
search.onGpuLost = () => model.leaveGpu();
model.onGpuLost = () => search.leaveGpu();

let view: View = "chat";
let frame: Frame | undefined;

function draw() {
  const text = stringsFor(conversation.lang, conversation.pageLang);
  document.documentElement.lang = text.lang;
  document.title = text.title;
  render(
    <Text.Provider value={text}>
      <App conversation={conversation} services={services} view={view} show={show} frame={frame} />
    </Text.Provider>,
    document.body,
  );
}

function show(next: View) {
  view = next;
  draw();
}

function applyLook({ lang, dir, theme, color }: Look) {
  const root = document.documentElement;
  root.dir = dir;
  root.dataset.theme = theme;
  root.style.setProperty("--accent", color);
  if (conversation.pageLang !== lang) {
    conversation.pageLang = lang;
    model.setLanguage(lang);
  }
  draw();
}

for (const state of [conversation, search, model, memory, forms]) state.subscribe(draw);

if (parent === window) {
  applyLook(readLook({ lang: navigator.language }));
} else {
  const wish: (wish: Wish) => void = connectToHost(host, {
    filled: (result) => forms.report(result),
    look(look, width) {
      frame = {
        width,
        close: () => wish({ type: "close" }),
        resize: () => wish({ type: "resize" }),
      };
      applyLook(look);
    },
    focus() {
      show("chat");
      focusQuestion();
    },
    ask(question, options) {
      show("chat");
      return conversation.ask(question, options);
    },
  });
  forms.send = (proposal) => wish({ type: "fill", proposal });
}
