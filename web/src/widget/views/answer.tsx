/** A reply: a written answer, a quote, small talk or "not found". */

import { Fragment } from "preact";
import type { Reply } from "../../shared/api";
import { contactUrl, webUrl } from "../links";
import type { Reference } from "../reference";
import { useText } from "../strings";
import { Blocks } from "./blocks";
import { Icon } from "./icon";
import { ExternalLink, Nearest, Sources } from "./sources";
import { Written } from "./written";

export function Answer({ reply }: { reply: Reply }) {
  const text = useText();
  if (reply.status === "not_found") return <NotFound reply={reply} />;
  if (reply.intent !== "question") return <SmallTalk reply={reply} />;
  return (
    <div class="answer" data-tier={reply.tier}>
      {reply.tier !== "quote" && (
        <div class="written">
          <Tier tier={reply.tier} />
          <Written reply={reply} />
        </div>
      )}
      <Quote reply={reply} />
      <Nearest label={text.related} sections={reply.nearest} />
    </div>
  );
}

function Tier({ tier }: Pick<Reply, "tier">) {
  return (
    <p class="tier">
      <Icon name={tier} />
      {useText().tier[tier]}
    </p>
  );
}

/** Each section over its source. Sources that only a written answer drew on come last. */
function Quote({ reply: { blocks, sources } }: { reply: Reply }) {
  const text = useText();
  const quoted = [...new Set(blocks.map(({ source }) => source))];
  return (
    <>
      {blocks.length > 0 && <Tier tier="quote" />}
      {quoted.map((place) => (
        <Fragment key={place}>
          <div class="quote">
            <Blocks blocks={blocks.filter(({ source }) => source === place)} />
          </div>
          <Sources label={text.sources} sources={sources.slice(place, place + 1)} />
        </Fragment>
      ))}
      <Sources label={text.sources} sources={sources.slice(quoted.length)} />
    </>
  );
}

/** The contact is the text's last line, and is drawn as a link instead. */
function SmallTalk({ reply: { text, lang, contact } }: { reply: Reply }) {
  return (
    <div class="answer">
      <p class="answer-text" dir="auto" lang={lang}>
        {text.split("\n")[0]}
      </p>
      <Contact contact={contact} />
    </div>
  );
}

function NotFound({ reply: { nearest, contact } }: { reply: Reply }) {
  const text = useText();
  return (
    <div class="answer">
      <p class="tier">
        <Icon name="search" />
        {text.notFoundLabel}
      </p>
      <p class="answer-text" dir="auto">
        {text.notFound}
      </p>
      <Nearest label={text.nearest} sections={nearest} />
      <Contact contact={contact} />
    </div>
  );
}

function Contact({ contact }: Pick<Reply, "contact">) {
  const text = useText();
  if (!contact) return null;
  return (
    <>
      <h3>{text.contact}</h3>
      <p class="contact">
        <ExternalLink href={contactUrl(contact)}>
          <bdi>{contact.replace(/^(mailto|tel):/i, "")}</bdi>
        </ExternalLink>
      </p>
    </>
  );
}

export function OutsideReference({ reference }: { reference: Reference }) {
  const text = useText();
  return (
    <div class="reference">
      <p class="tier">
        <Icon name="outside" />
        {text.reference}
      </p>
      <ExternalLink href={webUrl(reference.url)}>
        <bdi>{reference.title || reference.url}</bdi>
      </ExternalLink>
      <p dir="auto">{reference.text ?? text.referenceFailed}</p>
    </div>
  );
}
