import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Reply, Source } from "../../api";
import { contactUrl, webUrl } from "../links";
import type { Reference } from "../reference";
import { useText } from "../strings";
import { Icon, IconButton } from "./icon";

export function Answer({ reply }: { reply: Reply }) {
  const text = useText();
  if (reply.status === "not_found") return <NotFound reply={reply} />;
  return (
    <div class="answer" data-tier={reply.tier}>
      <p class="tier">
        <Icon name={reply.tier} />
        {text.tier[reply.tier]}
      </p>
      <p class="answer-text" dir="auto" lang={reply.lang}>
        {reply.text}
      </p>
      <Sources label={text.sources} sources={reply.sources} />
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
      {nearest.length > 0 && <h3>{text.nearest}</h3>}
      <Sources label={text.nearest} sources={nearest} />
      {contact && (
        <>
          <h3>{text.contact}</h3>
          <p class="contact">
            <Link href={contactUrl(contact)}>
              <bdi>{contact.replace(/^(mailto|tel):/i, "")}</bdi>
            </Link>
          </p>
        </>
      )}
    </div>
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
      <Link href={webUrl(reference.url)}>
        <bdi>{reference.title || reference.url}</bdi>
      </Link>
      <p dir="auto">{reference.text ?? text.referenceFailed}</p>
    </div>
  );
}

function Sources({ label, sources }: { label: string; sources: Source[] }) {
  if (sources.length === 0) return null;
  return (
    <ul class="sources" aria-label={label}>
      {sources.map((source) => (
        <SourceItem key={source.url + source.text} source={source} />
      ))}
    </ul>
  );
}

function reveal(passage: HTMLElement | null): void {
  passage?.parentElement?.scrollIntoView({ block: "nearest" });
}

function SourceItem({ source: { url, title, section, text: passage } }: { source: Source }) {
  const text = useText();
  const [open, setOpen] = useState(false);
  return (
    <li>
      <Link href={webUrl(url)}>
        <Icon name="page" />
        <span class="source-name">
          <b dir="auto">{title || url}</b>
          {section && section !== title && <span dir="auto">{section}</span>}
        </span>
      </Link>
      <IconButton
        icon="expand"
        label={text.sourceText}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <blockquote dir="auto" ref={reveal}>
          {passage}
        </blockquote>
      )}
    </li>
  );
}

/** A new tab keeps the conversation, and a loaded model, alive in this one. */
function Link({ href, children }: { href?: string; children: ComponentChildren }) {
  const text = useText();
  if (!href) return <span class="link">{children}</span>;
  return (
    <a class="link" href={href} target="_blank" rel="noopener">
      {children}
      {webUrl(href) && <span class="unseen">({text.newTab})</span>}
    </a>
  );
}
