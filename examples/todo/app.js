import { createAssistant, offerModels } from "./tabside/actions.js";
import vocabulary from "./tabside/vocabulary.js";
import { open } from "./tasks.js";

const [list, button, form, input, status] = ["ul", "button", "form", "input", "p"].map((name) =>
  document.querySelector(name),
);
const { tasks, handlers, snapshot } = open();
const assistant = createAssistant({ vocabulary, handlers, snapshot });

const [offer] = await offerModels("http://127.0.0.1:8000", "default", vocabulary);
button.textContent = `Use ${offer.label} (${Math.round(offer.download / 1e6)} MB to download)`;
button.disabled = false;
button.onclick = async () => {
  button.disabled = true;
  assistant.model = await offer.load();
  [button.hidden, form.hidden] = [true, false];
};

form.onsubmit = async (event) => {
  event.preventDefault();
  status.textContent = "Working…";
  status.textContent = (await assistant.say(input.value).catch((error) => error)).message;
  list.replaceChildren();
  for (const { title, done } of tasks.values()) {
    list.appendChild(document.createElement("li")).textContent = (done ? "✓ " : "") + title;
  }
  form.reset();
};
