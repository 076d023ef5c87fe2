/** What stands under a reply: thumbs, or what becomes of an unanswered question. */

import type { Reply, SiteConfig } from "../../shared/api";
import type { Conversation, Exchange } from "../conversation";
import { useText } from "../strings";
import { IconButton } from "./icon";

interface Props {
  exchange: Exchange;
  reply: Reply;
  conversation: Conversation;
  config?: SiteConfig;
}

export function Feedback({ exchange, reply, conversation, config }: Props) {
  const text = useText();
  const { feedback } = exchange;
  if (reply.status === "answered") {
    return (
      <div class="feedback">
        {(["up", "down"] as const).map((rating) => (
          <IconButton
            key={rating}
            icon={rating}
            label={text.ratings[rating]}
            aria-pressed={feedback === rating}
            aria-disabled={Boolean(feedback)}
            onClick={() => conversation.giveFeedback(exchange, rating)}
          />
        ))}
      </div>
    );
  }
  if (!config?.gaps) return null;
  return (
    <p class="gap" dir="auto">
      {config.privacy === "device" && !feedback ? (
        <button
          type="button"
          class="button"
          data-action="send-gap"
          onClick={() => conversation.giveFeedback(exchange, "gap")}
        >
          {text.sendGap}
        </button>
      ) : (
        text.gapKept
      )}
    </p>
  );
}
