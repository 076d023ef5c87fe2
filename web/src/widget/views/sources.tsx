/** Links to the site's sections, each of which also opens in place. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Excerpt, Source } from "../../shared/api";
import { webUrl } from "../links";
import { useText } from "../strings";
import { Blocks } from "./blocks";
import { Icon, IconButton } from "./icon";

const OPENING = 120;

export function Sources({ label, sources }: { label: string; sources: Source[] }) {
  if (sources.length === 0) return null;
  return (
    <ul class="sources" aria-label={label}>
      {sources.map((source) => (
        <SourceItem key={source.url + source.text} source={source} />
      ))}
    </ul>
  );
}

export function Nearest({ label, sections }: { label: string; sections: Excerpt[] }) {
  if (sections.length === 0) return null;
  return (
    <>
      <h3>{label}</h3>
      <ul class="nearest" aria-label={label}>
        {sections.map((section) => (
          <NearestItem key={section.url + section.text} section={section} />
        ))}
      </ul>
    </>
  );
}

function reveal(opened: Element | null): void {
  opened?.closest("li")?.scrollIntoView({ block: "nearest" });
}

function SourceItem({ source }: { source: Source }) {
  const text = useText();
  const [open, setOpen] = useState(false);
  return (
    <li>
      <ExternalLink href={webUrl(source.url)}>
        <Icon name="page" />
        <Name source={source} />
      </ExternalLink>
      <IconButton
        icon="expand"
        label={text.sourceText}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <blockquote dir="auto" ref={reveal}>
          {source.text}
        </blockquote>
      )}
    </li>
  );
}

function NearestItem({ section }: { section: Excerpt }) {
  const text = useText();
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Name source={section} opening={open ? "" : section.text.slice(0, OPENING)} />
        <Icon name="expand" />
      </button>
      {open && (
        <div class="quote" ref={reveal}>
          <Blocks blocks={section.blocks} />
          {webUrl(section.url) && (
            <ExternalLink href={webUrl(section.url)}>
              {text.openPage}
              <Icon name="outside" />
            </ExternalLink>
          )}
        </div>
      )}
    </li>
  );
}

/** `opening` tells two passages of one section apart. */
function Name({ source, opening }: { source: Source; opening?: string }) {
  const { url, title, section } = source;
  return (
    <span class="source-name">
      <b dir="auto">{title || url}</b>
      {section && section !== title && <span dir="auto">{section}</span>}
      {opening && <i dir="auto">{opening}</i>}
    </span>
  );
}

/** A new tab keeps the conversation, and a loaded model, alive in this one. */
export function ExternalLink({ href, children }: { href?: string; children: ComponentChildren }) {
  const text = useText();
  if (!href) return <span class="link">{children}</span>;
  return (
    <a class="link" href={href} target="_blank" rel="noopener">
      {children}
      {webUrl(href) && <span class="unseen">({text.newTab})</span>}
    </a>
  );
}
