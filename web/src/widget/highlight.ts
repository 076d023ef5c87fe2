/** Colours a listing. The grammars are large, so this loads when the first listing is drawn. */

import { common, createLowlight } from "lowlight";
import { type ComponentChild, h } from "preact";

/** A guess with less evidence than this is more often wrong than right. */
const LEAST_RELEVANCE = 4;
const GUESSED = ["bash", "c", "css", "ini", "javascript", "json", "python", "sql", "xml", "yaml"];

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export function highlight(code: string, language: string): ComponentChild {
  if (lowlight.registered(language)) return lowlight.highlight(language, code).children.map(draw);
  const { data, children } = lowlight.highlightAuto(code, { subset: GUESSED });
  return (data?.relevance ?? 0) >= LEAST_RELEVANCE ? children.map(draw) : code;
}

function draw(node: Node): ComponentChild {
  if (node.type !== "element") return node.type === "text" ? node.value : null;
  const names = [node.properties.className].flat().join(" ");
  return h("span", { class: names }, node.children.map(draw));
}
