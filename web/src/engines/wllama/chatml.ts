/** llama.cpp takes longer to apply a chat template to many turns than a GPU takes to write two
 * tokens, so the simplest template is applied here. */

import type { Message } from "../engine";

const ENDING =
  "{{'<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n'}}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

/** The prompt, if the template is plain ChatML and has no system message of its own to add. */
export function asChatML(messages: Message[], template: string): string | undefined {
  if (!template.endsWith(ENDING) || messages[0]?.role !== "system") return undefined;
  const turns = messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`);
  return `${turns.join("")}<|im_start|>assistant\n`;
}
