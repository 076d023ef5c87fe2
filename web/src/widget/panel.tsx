/** The panel's entry point: it joins the state, the host page and the views. */

import { render } from "preact";
import { Api } from "../api";
import { Conversation } from "./conversation";
import { connectToHost } from "./host";
import { type Look, readLook } from "./look";
import { Model } from "./model";
import { stringsFor, Text } from "./strings";
import { App, focusQuestion, type View } from "./views/app";
import "./styles/panel.css";

const site = new URLSearchParams(location.search).get("site") || "default";
const api = new Api(site);
const model = new Model(api, site);
const conversation = new Conversation({ api, model, origin: location.origin });

let text = stringsFor("en");
let view: View = "chat";
let close: (() => void) | undefined;

function draw() {
  render(
    <Text.Provider value={text}>
      <App conversation={conversation} model={model} view={view} show={show} close={close} />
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

conversation.subscribe(draw);
model.subscribe(draw);

if (parent === window) {
  applyLook(readLook({ lang: navigator.language }));
} else {
  close = connectToHost(location.hash.slice(1), {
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
}
