/** The panel's entry point: it joins the state, the host page and the views. */

import { render } from "preact";
import { Api } from "../api";
import { Conversation } from "./conversation";
import { FormHelp } from "./form-help";
import { connectToHost } from "./host";
import { type Look, readLook } from "./look";
import { Model } from "./model";
import { Recollection } from "./recollection";
import { Reports } from "./reports";
import { Search } from "./search";
import { stringsFor, Text } from "./strings";
import { App, focusQuestion, type View } from "./views/app";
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
// Both engines have the one GPU, and what took it from one is about to take it from the other.
search.onGpuLost = () => model.leaveGpu();
model.onGpuLost = () => search.leaveGpu();

let text = stringsFor("en");
let view: View = "chat";
let close: (() => void) | undefined;

function draw() {
  render(
    <Text.Provider value={text}>
      <App conversation={conversation} services={services} view={view} show={show} close={close} />
    </Text.Provider>,
    document.body,
  );
}

function show(next: View) {
  view = next;
  draw();
}

function applyLook({ lang, dir, theme, color }: Look) {
  text = stringsFor(lang);
  const root = document.documentElement;
  Object.assign(root, { lang: text.lang, dir });
  root.dataset.theme = theme;
  root.style.setProperty("--accent", color);
  document.title = text.title;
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
  const wish = connectToHost(host, {
    filled: (result) => forms.report(result),
    look: applyLook,
    focus() {
      show("chat");
      focusQuestion();
    },
    ask(question, options) {
      show("chat");
      return conversation.ask(question, options);
    },
  });
  close = () => wish({ type: "close" });
  forms.send = (proposal) => wish({ type: "fill", proposal });
}
