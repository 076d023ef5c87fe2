/** The list of questions and answers. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { PanelServices } from "../ask";
import type { Conversation, Exchange } from "../conversation";
import { useText } from "../strings";
import { Answer, OutsideReference } from "./answer";
import { Feedback } from "./feedback";
import { Filled, FormCard } from "./form-card";
import { Icon } from "./icon";
import { problemText, writingText } from "./status";

interface Props {
  conversation: Conversation;
  services: PanelServices;
  /** Whether questions must wait for the search models. */
  waiting: boolean;
}

export function Thread({ conversation, services, waiting }: Props) {
  const { model, forms } = services;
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
    const newest = thread.current?.querySelector<HTMLElement>("article:last-of-type");
    if (newest) thread.current?.scrollTo({ top: newest.offsetTop });
  }, [last?.id, last?.state, last?.reply]);

  useLayoutEffect(() => {
    if (forms.result) thread.current?.scrollTo({ top: thread.current.scrollHeight });
  }, [forms.result]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="thread" ref={thread} aria-label={text.conversation} tabIndex={0}>
      {!last && (
        <div class="welcome" dir="auto">
          <span class="mark">
            <Icon name="search" />
          </span>
          <h2>{text.welcome}</h2>
          <p>{model.config?.welcome || text.welcomeBody}</p>
          {model.config?.gaps && model.config.privacy !== "device" && (
            <p class="gap">{text.gapsKept}</p>
          )}
        </div>
      )}
      {exchanges.map((exchange) => (
        <Turn
          key={exchange.id}
          exchange={exchange}
          doing={doing}
          conversation={conversation}
          services={services}
        />
      ))}
      {forms.result && <Filled result={forms.result} />}
    </section>
  );
}

interface TurnProps extends Omit<Props, "waiting"> {
  exchange: Exchange;
  doing: Record<"searching" | "writing", string>;
}

function Turn({ exchange, doing, conversation, services }: TurnProps) {
  const text = useText();
  const { question, state, reply, reference, form } = exchange;
  const servedByForm = form && reply?.status === "not_found";
  return (
    <article data-state={state}>
      <h2 class="question" dir="auto">
        {question}
      </h2>
      {reference && <OutsideReference reference={reference} />}
      {reply && !servedByForm && <Answer reply={reply} />}
      {reply?.intent === "question" && !servedByForm && state === "done" && (
        <Feedback
          exchange={exchange}
          reply={reply}
          conversation={conversation}
          config={services.model.config}
        />
      )}
      {form && exchange === conversation.exchanges.at(-1) && (
        <FormCard offer={form} forms={services.forms} />
      )}
      {servedByForm && exchange !== conversation.exchanges.at(-1) && (
        <p class="gap">
          {text.form.offer}: <bdi>{form.form.purpose}</bdi>
        </p>
      )}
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
          <button type="button" class="button" onClick={() => conversation.retry(exchange)}>
            {text.retry}
          </button>
        </div>
      )}
    </article>
  );
}
