/** Applies the simplest chat templates, which is quicker here than in llama.cpp. */

import type { ChatMessage } from "../engine";

const ENDING =
  "{{'<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n'}}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";
const TUNED = "<|im_start|>{{ messages[-1].content }}<|im_end|>";

/** The prompt, if the template is a tuned model's, or plain ChatML with no system message to add. */
export function asChatML(messages: ChatMessage[], template: string): string | undefined {
  if (template === TUNED) return `<|im_start|>${messages.at(-1)?.content}<|im_end|>`;
  if (!template.endsWith(ENDING) || messages[0]?.role !== "system") return undefined;
  const turns = messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`);
  return `${turns.join("")}<|im_start|>assistant\n`;
}
