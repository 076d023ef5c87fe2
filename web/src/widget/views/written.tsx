/** A model's answer. Pointing at a sentence, or focusing it, shows what the site says for it. */

import { useId } from "preact/hooks";
import type { Reply, WrittenSentence } from "../../shared/api";
import { useText } from "../strings";

/** A fenced listing or a span in backticks, as the one group that `split` keeps. */
const CODE = /(```[^`]+```|`[^`\n]+`)/;

export function Written({ reply: { text, lang, sentences } }: { reply: Reply }) {
  // A listing has lines that would count as sentences.
  const whole = [{ text, support: [...new Set(sentences?.flatMap(({ support }) => support))] }];
  return (
    <p class="answer-text" dir="auto" lang={lang}>
      {(!sentences?.length || text.includes("```") ? whole : sentences).map((sentence, at) => (
        <Sentence key={at} {...sentence} />
      ))}
    </p>
  );
}

function Sentence({ text, support }: WrittenSentence) {
  const [id, label] = [useId(), useText().tier.quote];
  if (!support.length) return <>{withCode(text)}</>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must reach its support too */}
      <span class="sentence" tabIndex={0} aria-describedby={id}>
        {withCode(text)}
      </span>
      <span class="support" role="tooltip" id={id}>
        <b>{label}</b>
        {support.join("\n")}
      </span>
    </>
  );
}

function withCode(text: string) {
  return text.split(CODE).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const code = piece.replace(/^```(?:[\w+-]*\n)?|\n?```$|`/g, "");
    return (
      <code key={at} dir="ltr" class={piece.startsWith("```") ? "listing" : undefined}>
        {code}
      </code>
    );
  });
}
