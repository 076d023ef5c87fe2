/** The panel's entry point: it joins the state, the host page and the views. */

import { render } from "preact";
import { SiteSearch } from "../answers/search";
import { Api, ownServer } from "../shared/api";
import { AnswerModel } from "./answer-model";
import { type Appearance, readAppearance } from "./appearance";
import { Conversation } from "./conversation";
import { FormAssistant } from "./forms/assistant";
import { connectToHost } from "./host";
import { MemorySettings } from "./memory-settings";
import type { HostRequest } from "./protocol";
import { EventReporter } from "./reporting";
import { stringsFor, Text } from "./strings";
import { App, focusQuestion, type HostControls, type View } from "./views/app";
import "./styles/panel.css";

const site = new URLSearchParams(location.search).get("site") || "default";
const host = location.hash.slice(1);
const api = new Api(site, ownServer(), host);
const search = new SiteSearch(api);
const memory = new MemorySettings(site);
const model = new AnswerModel(api, site, (config) => {
  search.configure(config);
  memory.configure(config);
});
const forms = new FormAssistant(api, model);
const events = new EventReporter(api, model);
const services = { api, search, model, memory, forms, events, origin: location.origin };
const conversation = new Conversation(services, site);
memory.onErased = () => conversation.clear();
// Search and the writer share one GPU. If either loses it the other soon will, so both leave it.
search.onGpuLost = () => model.leaveGpu();
model.onGpuLost = () => search.leaveGpu();

let view: View = "chat";
let hostControls: HostControls | undefined;

function draw() {
  const text = stringsFor(conversation.lang, conversation.pageLang);
  document.documentElement.lang = text.lang;
  document.title = text.title;
  render(
    <Text.Provider value={text}>
      <App
        conversation={conversation}
        services={services}
        view={view}
        show={show}
        hostControls={hostControls}
      />
    </Text.Provider>,
    document.body,
  );
}

function show(next: View) {
  view = next;
  draw();
}

function applyAppearance({ lang, dir, theme, color }: Appearance) {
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
  applyAppearance(readAppearance({ lang: navigator.language }));
} else {
  const askHost: (request: HostRequest) => void = connectToHost(host, {
    filled: (result) => forms.showResult(result),
    look(look, width) {
      hostControls = {
        width,
        close: () => askHost({ type: "close" }),
        resize: () => askHost({ type: "resize" }),
      };
      applyAppearance(look);
    },
    place(path, prefix) {
      search.place = { path, prefix };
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
  model.unfinished.onChange = (unfinished) => askHost({ type: "download", unfinished });
  forms.send = (proposal) => askHost({ type: "fill", proposal });
}
