/** Builds the prompt for a command. Only its last messages change, so engines can cache it. */

import type { Notation } from "./notation";
import type { Things } from "./things";
import type { Message, Schema, Tool, Vocabulary } from "./types";

const instructions = ({
  write,
}: Notation) => `You operate an app by calling its tools, one call a line.
Give only the arguments that the user asked for.
Reply ${write("nothing()")} if the user asks for no action, and ${write("cannot()")} if no tool does what they ask.`;

/** Teaches the form of a call to an app that brings no examples. */
const DEFAULT_EXAMPLES: [string, string][] = [
  [
    `Tools:
hotel.book(city: string, nights: integer, breakfast?: boolean) Book a hotel room.
  city: Where the hotel is.
convert_length(value: number, unit: "km"|"mile") Convert a length to metres.

Get me a room in Porto for three nights.`,
    'hotel.book(city="Porto", nights=3)',
  ],
  ["What is the weather like in Oslo?", "cannot()"],
  ["How many metres are 2.5 miles?", 'convert_length(value=2.5, unit="mile")'],
  ["Convert 40 euros to yen.", "cannot()"],
  ["thanks!", "nothing()"],
];

export interface CommandTurn {
  command: string;
  output: string;
}

export interface CommandRequest {
  vocabulary: Vocabulary<unknown>;
  notation: Notation;
  tools: Tool[];
  shortlisted: boolean;
  things: Things;
  history: CommandTurn[];
  command: string;
}

const joined = (...parts: string[]) => parts.filter(Boolean).join("\n\n");

/** The constraint permits only the `allowed` tools, and with `forceCall` no refusal. */
export function buildPrompt(request: CommandRequest, allowed = request.tools, forceCall = false) {
  const { vocabulary, notation, tools, shortlisted, things, history, command } = request;
  const turn = (user: string, calls: string): Message[] => [
    { role: "user", content: user },
    { role: "assistant", content: notation.write(calls) },
  ];
  // In the same message as a command, a small model takes the snapshot's lines for more commands.
  const state = (snapshot: string) =>
    snapshot ? turn(`Now showing:\n${snapshot}`, "nothing()") : [];
  const { examples } = vocabulary;
  const { lines, references } = things.forPrompt(command);
  // Examples show how arguments are used, in fewer tokens than their descriptions.
  const list = `Tools:\n${tools.map((tool) => signature(tool, !examples.length)).join("\n")}`;
  const listFirst = examples.length > 0 && !shortlisted;
  const shown = examples.length
    ? examples.flatMap(({ snapshot, say, calls }) => [...state(snapshot), ...turn(say, calls)])
    : DEFAULT_EXAMPLES.flatMap(([user, assistant]) => turn(user, assistant));
  const messages: Message[] = [
    { role: "system", content: joined(instructions(notation), listFirst ? list : "") },
    ...shown,
    ...history.flatMap((earlier) => turn(earlier.command, earlier.output)),
    ...state(lines.join("\n")),
    { role: "user", content: joined(listFirst ? "" : list, command) },
  ];
  return { messages, ...notation.constraint(allowed, references, forceCall) };
}

function signature({ name, description, inputSchema }: Tool, detailed: boolean): string {
  const { properties = {}, required = [] } = inputSchema;
  const members = Object.entries(properties);
  const list = members.map(([key, schema]) => {
    const shortChoice = required.includes(key) && (schema.enum?.length ?? Infinity) <= 8;
    const type = detailed || shortChoice ? `: ${typeOf(schema)}` : "";
    return `${key}${required.includes(key) ? "" : "?"}${type}`;
  });
  const notes = members.filter(([, schema]) => detailed && schema.description);
  const details = notes.map(([key, schema]) => `\n  ${key}: ${schema.description}`);
  return `${name}(${list.join(", ")}) ${description}${details.join("")}`;
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join("|");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join("|");
  if (schema.items) return `[${typeOf(schema.items)}]`;
  const members = Object.entries(schema.properties ?? {});
  if (members.length) return `{${members.map(([k, s]) => `"${k}": ${typeOf(s)}`).join(", ")}}`;
  return schema.type ?? "";
}
