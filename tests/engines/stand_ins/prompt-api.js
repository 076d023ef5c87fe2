/** Chrome's `LanguageModel` without Gemini Nano. */

import { CONTEXT, counting, fitting, length, streamOf } from "./weights";

async function* reply(session, text, { responseConstraint, signal }) {
  if (length([text]) > CONTEXT) throw new DOMException("Too long.", "QuotaExceededError");
  if (responseConstraint) return yield JSON.stringify(fitting(responseConstraint));
  for await (const chunk of counting()) {
    signal.throwIfAborted();
    if (session.destroyed) return;
    yield chunk;
  }
}

window.LanguageModel = {
  availability: async () => "available",
  create: async () => ({
    contextWindow: CONTEXT,
    measureContextUsage: async (messages) => length(messages),
    promptStreaming(text, options) {
      return streamOf(reply(this, text, options));
    },
    destroy() {
      this.destroyed = true;
    },
  }),
};
