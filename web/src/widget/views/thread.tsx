import { useLayoutEffect, useRef } from "preact/hooks";
import type { Conversation, Exchange } from "../conversation";
import { useText } from "../strings";
import { Answer } from "./answer";
import { Icon } from "./icon";
import { problemText } from "./status";

export function Thread({ conversation }: { conversation: Conversation }) {
  const text = useText();
  const { exchanges } = conversation;
  const last = exchanges.at(-1);
  const thread = useRef<HTMLElement>(null);

  // Show the newest exchange whole if it fits, and otherwise from its start.
  useLayoutEffect(() => {
    const newest = thread.current?.querySelector<HTMLElement>("article:last-child");
    if (newest) thread.current?.scrollTo({ top: newest.offsetTop });
  }, [last?.id, last?.state, last?.reply]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="thread" ref={thread} aria-label={text.conversation} tabIndex={0}>
      {!last && (
        <div class="welcome" dir="auto">
          <span class="mark">
            <Icon name="search" />
          </span>
          <h2>{text.welcome}</h2>
          <p>{text.welcomeBody}</p>
        </div>
      )}
      {exchanges.map((exchange) => (
        <Turn key={exchange.id} exchange={exchange} retry={() => conversation.retry(exchange)} />
      ))}
    </section>
  );
}

function Turn({ exchange, retry }: { exchange: Exchange; retry(): void }) {
  const text = useText();
  const { question, state, reply } = exchange;
  return (
    <article data-state={state}>
      <h2 class="question" dir="auto">
        {question}
      </h2>
      {reply && <Answer reply={reply} />}
      {(state === "writing" || (state === "searching" && !reply)) && (
        <p class="working">
          <span class="spinner" />
          <bdi>{text[state]}</bdi>
        </p>
      )}
      {(state === "failed" || state === "stopped") && (
        <div class={`problem ${state}`}>
          <Icon name="alert" />
          <p dir="auto">{problemText(exchange, text)}</p>
          <button type="button" class="button" onClick={retry}>
            {text.retry}
          </button>
        </div>
      )}
    </article>
  );
}
