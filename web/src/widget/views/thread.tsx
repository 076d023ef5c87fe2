import { useLayoutEffect, useRef } from "preact/hooks";
import type { Conversation, Exchange } from "../conversation";
import type { Model } from "../model";
import { useText } from "../strings";
import { Answer } from "./answer";
import { Icon } from "./icon";
import { problemText, writingText } from "./status";

interface Props {
  conversation: Conversation;
  model: Model;
  /** Whether questions must wait for the search models. */
  waiting: boolean;
}

export function Thread({ conversation, model, waiting }: Props) {
  const text = useText();
  const { exchanges } = conversation;
  const last = exchanges.at(-1);
  const doing = {
    searching: waiting ? text.waiting : text.searching,
    writing: writingText(model, text),
  };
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
        <Turn
          key={exchange.id}
          exchange={exchange}
          doing={doing}
          retry={() => conversation.retry(exchange)}
        />
      ))}
    </section>
  );
}

interface TurnProps {
  exchange: Exchange;
  doing: Record<"searching" | "writing", string>;
  retry(): void;
}

function Turn({ exchange, doing, retry }: TurnProps) {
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
          <bdi>{doing[state]}</bdi>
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
