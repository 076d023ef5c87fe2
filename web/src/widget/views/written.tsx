/** A model's answer. Pointing at a sentence, or focusing it, shows what the site says for it. */

import { useId } from "preact/hooks";
import type { Reply, WrittenSentence } from "../../shared/api";
import { bare, isListing, splitCode } from "../../shared/text/code";
import { useText } from "../strings";

export function Written({ reply: { text, lang, sentences } }: { reply: Reply }) {
  return (
    <p class="answer-text" dir="auto" lang={lang}>
      {sentences?.map((sentence, at) => <Sentence key={at} {...sentence} />) ?? withCode(text)}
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
  return splitCode(text).map((piece, at) =>
    at % 2 === 0 ? (
      piece
    ) : (
      <code key={at} dir="ltr" class={isListing(piece) ? "listing" : undefined}>
        {bare(piece)}
      </code>
    ),
  );
}
