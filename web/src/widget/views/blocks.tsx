/** A quote, laid out as its page has it. All of its text stays text. */

import type { Block, ListItem, Span } from "../../shared/api";
import { Code } from "./code";

export function Blocks({ blocks }: { blocks: Block[] }) {
  const [only] = blocks;
  // Highlighting the only sentence would add nothing.
  if (blocks.length === 1 && only?.kind === "paragraph" && only.spans.length === 1) {
    return <p dir="auto">{only.spans[0]?.text}</p>;
  }
  return <>{blocks.map(draw)}</>;
}

function draw(block: Block) {
  switch (block.kind) {
    case "paragraph":
      return <p dir="auto">{block.spans.map(drawSpan)}</p>;
    case "list":
      return <List items={block.items} />;
    case "code":
      return <Code key={block.text} {...block} />;
    case "table":
      return <Table {...block} />;
  }
}

function drawSpan({ text, marked }: Span) {
  const words = text.trimEnd();
  return marked ? [<mark key="words">{words}</mark>, text.slice(words.length)] : text;
}

/** Each item holds the deeper ones that follow it. */
function List({ items }: { items: ListItem[] }) {
  const nested: [ListItem, ListItem[]][] = [];
  for (const item of items) {
    const last = nested.at(-1);
    if (last && item.depth > last[0].depth) last[1].push(item);
    else nested.push([item, []]);
  }
  if (nested.length === 0) return null;
  const Tag = items[0]?.number === null ? "ul" : "ol";
  return (
    <Tag dir="auto">
      {nested.map(([{ spans, number }, inner], place) => (
        <li key={place} value={number ?? undefined} class={number === null ? "bullet" : undefined}>
          {spans.map(drawSpan)}
          <List items={inner} />
        </li>
      ))}
    </Tag>
  );
}

function Table({ head, rows }: Extract<Block, { kind: "table" }>) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="table" tabIndex={0} dir="auto">
      <table>
        {head.some(Boolean) && (
          <thead>
            <tr>{head.map((name, i) => (name ? <th key={i}>{name}</th> : <td key={i} />))}</tr>
          </thead>
        )}
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row} class={cells.some(({ marked }) => marked) ? "marked" : undefined}>
              {cells.map((cell, column) => (
                <td key={column}>{drawSpan(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
