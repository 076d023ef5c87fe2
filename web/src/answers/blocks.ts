/** Lays out a quote as blocks and as plain text. Mirrors src/tabside/answers/blocks.py. */

import type { Block, Line, ListItem, Span } from "../shared/api";
import { textOf } from "./lines";

const BULLET = "• ";

type Group = [Line, ...Line[]];

/** `value` is the part of the marked line that decides, which picks the cell of a row. */
export function blocks(lines: Line[], marked: Line | undefined, value: string, source: number) {
  const key = ({ block, layout }: Line) => JSON.stringify([block, layout.head]);
  return split(lines, (line, [first]) => key(line) !== key(first)).map((group): Block => {
    const [{ kind, layout }] = group;
    if (kind === "code") {
      const [text, chosen] = [textOf(group).trimEnd(), group.some((line) => line === marked)];
      return { kind, source, text, language: layout.language, marked: chosen };
    }
    if (kind === "table") {
      const rows = group.map((line) => cells(line, line === marked ? value : undefined));
      return { kind, source, head: layout.head, rows };
    }
    if (kind === "list") {
      const items = split(group, ({ text }) => text.startsWith(BULLET));
      return { kind, source, items: items.map((each) => item(each, marked)) };
    }
    return { kind: "paragraph", source, spans: spans(group, marked) };
  });
}

/** A row keeps its headers beside its values, so that it can be read without columns. */
export function plainText(lines: Line[]): string {
  const texts = lines.map(({ kind, text, layout: { depth, number } }) => {
    if (kind !== "list" || !text.startsWith(BULLET)) return text;
    const marker = number === null ? BULLET : `${number}. `;
    return "  ".repeat(depth) + marker + text.slice(BULLET.length);
  });
  return texts.join("").trimEnd();
}

function split(lines: Line[], starts: (line: Line, group: Group) => boolean): Group[] {
  const groups: Group[] = [];
  for (const line of lines) {
    const last = groups.at(-1);
    if (last && !starts(line, last)) last.push(line);
    else groups.push([line]);
  }
  return groups;
}

function spans(lines: Line[], marked: Line | undefined): Span[] {
  return lines.map((line) => ({
    text: line === lines.at(-1) ? line.text.trimEnd() : line.text,
    marked: line === marked,
  }));
}

function item(lines: Group, marked: Line | undefined): ListItem {
  const { depth, number } = lines[0].layout;
  const made = spans(lines, marked);
  if (made[0]?.text.startsWith(BULLET)) made[0].text = made[0].text.slice(BULLET.length);
  return { spans: made, depth, number };
}

function cells({ text, layout }: Line, value: string | undefined): Span[] {
  const texts = layout.cells.length ? layout.cells : [text.trim()];
  // `value` is "header: cell", or part of a cell with semicolons.
  const fits = texts.map((cell, column) => {
    const name = layout.head[column]?.replace(/[: ：]+$/, "") ?? "";
    if (!value || !cell || !(value.endsWith(cell) || `${name}: ${cell}`.includes(value))) return 0;
    return cell.length + (value.startsWith(name) ? name.length : 0);
  });
  const decisive = value === undefined ? -1 : fits.indexOf(Math.max(...fits));
  return texts.map((text, column) => ({ text, marked: column === decisive }));
}
